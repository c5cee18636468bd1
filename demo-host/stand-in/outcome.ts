import { z } from 'zod'
import { plain } from './markdown.ts'
import { Setback } from './scene.ts'
import { parseJson } from './turn.ts'

const setbacks = {
  declined: (tool: string) => `You declined, so I did not run ${tool} and nothing has changed.`,
  expired: (tool: string) => `No answer came in time, so ${tool} went no further.`,
  failed: (tool: string) => `${tool} failed.`,
  'not-run': (tool: string) => `${tool} was not run.`,
  cancelled: (tool: string) => `${tool} was stopped before it finished.`,
  unknown: (tool: string) => `I cannot tell whether ${tool} took effect. Please check the page before you try again.`,
}

const unfinished = z.object({
  status: z.enum(Object.keys(setbacks) as (keyof typeof setbacks)[]),
  reason: z.string().optional(),
})
const corrected = z.object({ status: z.literal('done'), corrected_arguments: z.unknown(), result: z.unknown() })

export type Outcome = { result: unknown; corrected?: boolean } | { setback: Setback }

/** Reads a tool message. */
export function outcomeOf(tool: string, answer: string): Outcome {
  const value = parseJson(answer) ?? answer
  const ended = unfinished.safeParse(value).data
  if (ended) {
    // Where the visitor decided, they know why; the reason is then worded for a model.
    const reason = ended.status !== 'declined' && ended.status !== 'expired' && ended.reason
    return { setback: new Setback(setbacks[ended.status](`\`${tool}\``) + (reason ? `\n\n> ${plain(reason)}` : '')) }
  }
  const changed = corrected.safeParse(value).data
  return changed ? { result: changed.result, corrected: true } : { result: value }
}

export const notOffered = (tool: string): Outcome => ({
  setback: new Setback(
    `I need \`${tool}\` for that, and it is not available to me now. The wrench beside the message box opens Tools, which says why.`,
  ),
})
