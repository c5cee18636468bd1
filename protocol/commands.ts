import { z } from 'zod'
import type { JsonObject } from './chat.ts'
import { limits } from './limits.ts'
import { toolClasses } from './policy.ts'
import { executions, modes } from './settings.ts'

/** A random name that the browser makes for a command, a chat or a tab. */
export const clientId = z.string().regex(/^[\w-]{8,64}$/)

const name = z.string().min(1).max(128)
const note = z.string().max(limits.note)
const url = z.string().max(limits.url)
const call = z.int32().positive()
// Commands are parsed from JSON, so whatever an object holds is JSON too.
const jsonObject = z.custom<JsonObject>(
  (value) => typeof value === 'object' && value !== null && !Array.isArray(value),
  'Expected an object',
)

const pageTool = z.object({
  name,
  title: z.string().max(limits.title).optional(),
  description: z.string().max(limits.description),
  class: z.enum(toolClasses),
  inputSchema: jsonObject,
  /** Whether the tool has a `describe`. */
  describes: z.boolean(),
})
export type PageTool = z.infer<typeof pageTool>

const pageReport = z.object({
  url,
  title: z.string().max(limits.title),
  tools: z.array(pageTool).max(limits.pageTools),
  context: jsonObject
    .refine((context) => JSON.stringify(context).length <= limits.context, `Over ${limits.context} characters as JSON`)
    .optional(),
})
export type PageReport = z.infer<typeof pageReport>

const pageOutcome = z.discriminatedUnion('status', [
  /** What the handler returned, as JSON, already cut to size. */
  z.object({ status: z.literal('done'), result: z.string().max(limits.result) }),
  z.object({ status: z.literal('failed'), error: note }),
  /** The handler started and gave no answer. */
  z.object({ status: z.literal('lost'), cause: z.enum(['timed-out', 'tool-removed', 'page-moved', 'stopped']) }),
  /** The handler never started. */
  z.object({ status: z.literal('not-run'), cause: z.enum(['tool-removed', 'page-moved', 'page-changed']) }),
])
export type PageOutcome = z.infer<typeof pageOutcome>

const inspection = z.discriminatedUnion('status', [
  /** The tool is there. `words` is what its `describe` says now, if it has one. */
  z.object({ status: z.literal('ok'), url, class: z.enum(toolClasses), words: note.optional() }),
  z.object({ status: z.literal('gone'), url }),
  /** `describe` threw, which is how a tool refuses its arguments before any card. */
  z.object({ status: z.literal('failed'), url, error: note }),
])
/** What the page says of a call, without running it. */
export type Inspection = z.infer<typeof inspection>

const of = <Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) =>
  z.object({ type: z.literal(type), ...shape })

const action = z.discriminatedUnion('type', [
  // What the visitor does.
  of('send', { text: z.string().trim().min(1).max(limits.message) }),
  of('stop', {}),
  /** Continue after a pause, or Retry after a failure. */
  of('resume', {}),
  /** Writes the last reply again, where protocol/retry.ts allows it. */
  of('retry', { entry: z.int().positive() }),
  /** `input` holds all the arguments, and is sent only when the visitor corrected one. */
  of('approve', { call, input: jsonObject.optional(), allow: z.boolean().optional() }),
  of('decline', { call, reason: note.optional() }),
  of('answer', { call, text: note.trim().min(1) }),
  of('cancel-timer', { timer: name }),
  of('read', { entry: z.int().nonnegative() }),
  of('choose', {
    mode: z.enum(modes).optional(),
    execution: z.enum(executions).optional(),
    masks: z.boolean().optional(),
  }),
  of('tick', { group: name, tools: z.array(name).max(10_000).optional(), on: z.boolean() }),
  of('detach', { file: clientId }),
  of('forget', { kind: z.enum(['memory', 'variable']), name }),
  of('disallow', { tool: name }),

  // What the tab does.
  of('page', { page: pageReport, timeZone: z.string().max(64), language: z.string().max(35) }),
  /** For a call that is `describing`. */
  of('describe', { call, inspection }),
  /** For a call that is `ready`. The inspection is of `proposed ?? input`: what the card's words were made from. */
  of('claim', { call, inspection }),
  /** For a call that this tab claimed. A `page` command goes first, so that the next step sees where the call led. */
  of('result', { call, outcome: pageOutcome }),
])
export type Action = z.infer<typeof action>

/** Repeating a command's `id` changes nothing, and gives the first receipt again. */
export const command = z.object({ id: clientId, tab: clientId }).and(action)
export type Command = z.infer<typeof command>

export interface Receipt {
  /** After `claim`: present if this command won the call, with the time that the handler may take. */
  granted?: { timeoutMs: number }
  /** After `page`: what the portal's developer should read in the console. */
  warnings?: string[]
}
