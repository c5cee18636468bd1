import { once } from 'node:events'
import { extname } from 'node:path'
import { Worker } from 'node:worker_threads'
import type { JsonObject } from '../../protocol/chat.ts'
import { limits } from '../../protocol/limits.ts'
import { isObject } from './schemas.ts'
import type { Misfit } from './validation.ts'

let thread: Worker | undefined
let queue: Promise<unknown> = Promise.resolve()
/** The last check of each asker who has one waiting. */
const lines = new Map<string, Promise<unknown>>()

/**
 * How arguments fail a schema, if they do. A visitor can supply both, and so make a check slow: it runs on another
 * thread, and each asker has one check at a time in the queue. Never await it inside a transaction.
 */
export async function misfitOf(schema: JsonObject, input: unknown, asker: string): Promise<Misfit | undefined> {
  if (!isObject(input)) return { message: 'They must be one JSON object.', fields: [] }
  if (!fitsInCall(input)) return { message: `They can be ${limits.arguments} characters at most.`, fields: [] }

  const checking = (lines.get(asker) ?? Promise.resolve()).then(() => enqueue(schema, input))
  const over: Promise<unknown> = checking.catch(() => {}).then(() => lines.get(asker) === over && lines.delete(asker))
  lines.set(asker, over)
  return checking
}

export const fitsInCall = (input: unknown): input is JsonObject =>
  isObject(input) && JSON.stringify(input).length <= limits.arguments

function enqueue(schema: JsonObject, input: JsonObject) {
  const checking = queue.then(async () => {
    thread ??= startThread()
    thread.postMessage({ schema, input })
    const [misfit] = await once(thread, 'message')
    thread.unref()
    return misfit as Misfit | undefined
  })
  queue = checking.catch(() => {})
  return checking
}

function startThread() {
  const entry = new URL(`./checker-thread${extname(import.meta.url)}`, import.meta.url)
  return new Worker(entry, { resourceLimits: { maxOldGenerationSizeMb: 200, maxYoungGenerationSizeMb: 8 } }).on(
    'error',
    () => {
      thread = undefined
    },
  )
}
