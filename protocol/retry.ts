import type { Entry, Head } from './chat.ts'

const mayHaveChangedSomething = (entry: Entry) =>
  entry.kind === 'call' && entry.class !== 'read' && ['done', 'failed', 'unknown'].includes(entry.state)

/**
 * The reply that the visitor may have written again: the last entry of a chat at rest. After a change there is none,
 * since a second try could make the change again, or tell of it differently.
 */
export function retriable(entries: Entry[], { activity, timers }: Head) {
  const last = entries.at(-1)
  if (last?.kind !== 'reply' || activity.status !== 'idle' || timers.some((timer) => timer.mutes)) return undefined
  const start = entries.findLastIndex(({ kind }) => kind === 'message' || kind === 'wake')
  return start >= 0 && !entries.slice(start).some(mayHaveChangedSomething) ? last : undefined
}
