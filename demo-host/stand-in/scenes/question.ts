import { z } from 'zod'
import { call, type Script } from '../scene.ts'

/** The visitor may pick a choice or write anything else. */
export function* ask(question: string, choices: string[]): Script<string> {
  return (yield* call('ask_visitor', { question, choices }, z.object({ answer: z.string() }))).answer
}
