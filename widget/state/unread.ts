import { computed, effect, type ReadonlySignal, signal } from '@preact/signals'
import { unreadOf } from '../../protocol/unread.ts'
import type { Commands } from '../link/commands.ts'
import type { Chat } from './chat.ts'

/** Counts what the visitor has not seen, and marks it read while they are `watching`. */
export function trackUnread(chat: Chat, commands: Commands, watching: ReadonlySignal<boolean>) {
  const seenTo = signal(0)

  const news = computed(() => {
    const head = chat.head.value
    return head ? unreadOf(chat.entries.value, { ...head, readTo: Math.max(head.readTo, seenTo.value) }) : []
  })

  const stop = effect(() => {
    const newest = news.value.at(-1)
    if (!newest || !watching.value) return
    seenTo.value = newest.id
    void commands.send({ type: 'read', entry: newest.id })
  })

  return { count: computed(() => (watching.value ? 0 : news.value.length)), stop }
}
