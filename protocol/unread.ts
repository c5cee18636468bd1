import type { Entry, Head } from './chat.ts'

const isNews = (entry: Entry) =>
  entry.kind === 'reply'
    ? entry.state !== 'writing' && entry.text !== ''
    : entry.kind === 'call' && entry.state === 'asking'

/** Those of a chat's newest entries that the visitor has yet to see, and would want to. */
export function unreadOf(entries: Entry[], { activity, readTo }: Pick<Head, 'activity' | 'readTo'>) {
  // A failure has no entry of its own, and a reminder that failed must not pass unnoticed.
  const failedAt = activity.status === 'failed' && entries.at(-1)
  return entries.filter((entry) => entry.id > readTo && (isNews(entry) || entry === failedAt))
}
