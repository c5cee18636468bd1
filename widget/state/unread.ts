import { computed, effect, type ReadonlySignal, signal } from '@preact/signals'
import type { Entry } from '../../protocol/chat.ts'
import type { Commands } from '../link/commands.ts'
import type { Chat } from './chat.ts'

const isNews = (entry: Entry) =>
  entry.kind === 'reply'
    ? entry.state !== 'writing' && entry.text !== ''
    : entry.kind === 'call' && entry.state === 'asking'

/** Counts what the visitor has not seen, and marks it read while they are `watching`. */
export function trackUnread(chat: Chat, commands: Commands, watching: ReadonlySignal<boolean>) {
  const seenTo = signal(0)

  const news = computed(() => {
    const entries = chat.entries.value
    const head = chat.head.value
    const readTo = Math.max(head?.readTo ?? 0, seenTo.value)
    // A failure has no entry of its own, and a reminder that failed must not pass unnoticed.
    const failedAt = head?.activity.status === 'failed' && entries.at(-1)
    return entries.filter((entry) => entry.id > readTo && (isNews(entry) || entry === failedAt))
  })

  const stop = effect(() => {
    const newest = news.value.at(-1)
    if (!newest || !watching.value) return
    seenTo.value = newest.id
    void commands.send({ type: 'read', entry: newest.id })
  })

  return { count: computed(() => (watching.value ? 0 : news.value.length)), stop }
}
