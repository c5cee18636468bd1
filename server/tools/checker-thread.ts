/** The entry of the thread that checker.ts starts. */
import { parentPort } from 'node:worker_threads'
import { checkArguments } from './validation.ts'

parentPort?.on('message', ({ schema, input }) => parentPort?.postMessage(checkArguments(schema, input)))
