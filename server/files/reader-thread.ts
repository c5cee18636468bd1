/** The entry of the thread that reader.ts starts for one file. */
import { parentPort, workerData } from 'node:worker_threads'
import { problemOf, readerFor } from '../documents/formats.ts'
import { passagesOf, searchable } from '../documents/passages.ts'
import type { Read } from './reader.ts'

const longestText = 1_000_000

async function read(name: string, bytes: Uint8Array): Promise<Read> {
  const reader = readerFor(name)
  if (!reader) return { problem: 'unsupported' }
  const { text } = await reader(Buffer.from(bytes))
  if (text.length > longestText) return { problem: 'too-large' }
  const passages = [...passagesOf(text)].map(searchable)
  return passages.length > 0 ? { passages: JSON.stringify(passages) } : { problem: 'no-text' }
}

parentPort?.postMessage(await read(workerData.name, workerData.bytes).catch((error) => ({ problem: problemOf(error) })))
