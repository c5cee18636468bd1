import type { z } from 'zod'
import { ConfigFaults, type Fault, suggest } from '../../../config/faults.ts'
import { type Method, methods, type Operation } from '../operation.ts'

/** What an importer finds in a document. */
export interface Reading {
  entries: Entry[]
  /** Asked for once the entries have been read. */
  notes?(): string[]
  /** Credentials that the operations may not show to be such. */
  secrets: string[]
}

export interface Entry {
  name: string
  /** How the owner finds it in the document, such as `GET /orders`. It also tells apart two of one name. */
  place: string
  /** Throws `Unusable`. Each entry is read by itself, so that a bad one takes no other with it. */
  read(): Operation
}

/** Why an operation is skipped: a clause that follows "is skipped:". */
export class Unusable extends Error {}

export const fault = (key: string, message: string) => new ConfigFaults([{ path: [key], message }])

/** Checks one part of an operation. */
export function shaped<Shape extends z.ZodType>(shape: Shape, value: unknown, what: string): z.infer<Shape> {
  const { data, error } = shape.safeParse(value)
  if (!error) return data
  const path = error.issues[0]?.path.join('.')
  throw new Unusable(`${what} is malformed${path ? ` at "${path}"` : ''}`)
}

export function methodOf(said: string): Method {
  const method = methods.find((known) => known === said.toUpperCase())
  if (!method) throw new Unusable(`only ${methods.join(', ')} can be tools`)
  return method
}

/** What a tool's name is made of, where a document gives it none. */
export const wordsIn = (text: string): string[] => text.match(/[\p{L}\d]+/gu) ?? []

/** Documents hold whole manuals where a model needs a paragraph. */
export function brief(text: string, limit: number) {
  const trimmed = text.trim()
  return trimmed.length > limit ? `${trimmed.slice(0, limit - 1).toWellFormed()}…` : trimmed
}

/** A fault for each of the owner's names that the document does not have. */
export const strays = (path: string[], names: string[], known: Set<string> | Map<string, unknown>, message: string) =>
  names
    .filter((name) => !known.has(name))
    .map((name): Fault => ({ path: [...path, name], message: `${message} ${suggest(name, [...known.keys()])}` }))
