import { once } from 'node:events'
import { extname } from 'node:path'
import { Worker } from 'node:worker_threads'
import type { FileProblem } from '../../protocol/http.ts'

/** `passages` is JSON, as it will be stored. */
export type Read = { passages: string; problem?: undefined } | { problem: FileProblem }

const mostMs = 30_000
const mostBytes = 500_000_000
let queue: Promise<unknown> = Promise.resolve()

/** Reads a visitor's document on a thread of its own, one file at a time, and gives up on one that takes too much. */
export function readDocument(name: string, bytes: Uint8Array) {
  const reading = queue.then(() => onThread(name, bytes))
  queue = reading.catch(() => {})
  return reading
}

async function onThread(name: string, bytes: Uint8Array): Promise<Read> {
  const entry = new URL(`./reader-thread${extname(import.meta.url)}`, import.meta.url)
  const thread = new Worker(entry, { workerData: { name, bytes }, resourceLimits: { maxOldGenerationSizeMb: 400 } })
  const tooMuch = new AbortController()
  // A small archive can unpack without end, into memory that a thread's own limit does not count.
  const [began, before] = [performance.now(), process.memoryUsage.rss()]
  const watch = setInterval(() => {
    if (performance.now() - began > mostMs || process.memoryUsage.rss() - before > mostBytes) tooMuch.abort()
  }, 50)
  try {
    return (await once(thread, 'message', { signal: tooMuch.signal }))[0]
  } catch (error) {
    if (tooMuch.signal.aborted || (error as NodeJS.ErrnoException).code === 'ERR_WORKER_OUT_OF_MEMORY')
      return { problem: 'too-large' }
    return { problem: 'damaged' }
  } finally {
    clearInterval(watch)
    await thread.on('error', () => {}).terminate()
  }
}
