import type { z } from 'zod'
import type { Facts } from './turn.ts'

export interface ToolCall {
  tool: string
  input: object
  /** A query for `find_tools`, to try when the tool is not offered. */
  find?: string
}

/**
 * Yields calls, is given their results, and returns its reply. It is replayed from the top for every request, so it
 * may depend on nothing but its arguments and those results. A call that gives no result throws a `Setback`.
 */
export type Script<T = string> = Generator<ToolCall, T, unknown>

export interface Scene {
  /** What the portal offers as a button. */
  prompt: string
  /** The scene plays when all of these match. */
  hears: RegExp[]
  unless?: RegExp
  play(words: string, facts: Facts): Script | string
  /** For a scene that sets timers: which titles are its own, and what it does when one fires. */
  wake?: { title: RegExp; play(title: string): Script | string }
}

/** Ends a scene early, with the message as its reply. */
export class Setback extends Error {}

export function* call<T>(tool: string, input: object, shape: z.ZodType<T>, find?: string): Script<T> {
  const result = shape.safeParse(yield { tool, input, find })
  if (!result.success) throw new Setback(`\`${tool}\` ran, but my script cannot read its answer.`)
  return result.data
}
