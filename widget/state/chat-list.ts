import { computed, effect, type ReadonlySignal, signal } from '@preact/signals'
import type { ChatSummary } from '../../protocol/http.ts'
import type { Api } from '../connection/api.ts'
import type { Session } from './session.ts'

export type ChatList = ReturnType<typeof watchChats>

/** In milliseconds. */
const wait = { least: 2_000, most: 300_000, afterRefusal: 30_000 }

/**
 * The visitor's chats. Only the shown one has a stream, so the list is fetched again when another is due to change,
 * and when the visitor, or another tab of theirs, may have changed one.
 */
export function watchChats(
  api: Api,
  session: ReadonlySignal<Session>,
  visible: ReadonlySignal<boolean>,
  unsent: ReadonlySignal<number>,
) {
  const all = signal<ChatSummary[]>()
  const others = computed(() => all.value?.filter(({ id }) => id !== session.value.chat.key.value))
  let timer: ReturnType<typeof setTimeout> | undefined
  let fetching = false
  let isStale = false

  async function refresh() {
    isStale = true
    if (fetching) return
    fetching = true
    while (isStale) {
      isStale = false
      const { value } = await api.request<ChatSummary[]>('/chats')
      if (value && !isStale) all.value = value
      clearTimeout(timer)
      const ms = value ? untilDue() : wait.afterRefusal
      if (ms < Infinity) timer = setTimeout(refresh, Math.min(Math.max(ms, wait.least), wait.most))
    }
    fetching = false
  }

  function untilDue() {
    const times = others.value?.map(({ status, dueAt = Infinity }) => (status === 'working' ? 0 : dueAt)) ?? []
    return Math.min(...times) - session.value.chat.now()
  }

  // While the shown chat is pending, the next page wakes the frame whatever the others do.
  const occasion = computed(() => {
    const { chat, pending } = session.value
    return chat.head.value && `${chat.key.value} ${visible.value} ${pending.value || unsent.value}`
  })
  const stop = effect(() => void (occasion.value && refresh()))

  return {
    all,
    refresh,
    /** Unread entries in the chats that are not shown. */
    unread: computed(() => others.value?.reduce((sum, { unread }) => sum + unread, 0) ?? 0),
    /** Whether one of those will change by itself. Unknown until the list has loaded. */
    pending: computed(() => unsent.value > 0 || others.value?.some(({ dueAt }) => dueAt !== undefined)),

    /** Shows a change ahead of the server's word: `edit` gives the chat's summary as it is now, or none. */
    amend(id: string, edit: (chat: ChatSummary) => ChatSummary[]) {
      all.value = all.value?.flatMap((chat) => (chat.id === id ? edit(chat) : chat))
      isStale ||= fetching
    },

    stop() {
      stop()
      clearTimeout(timer)
    },
  }
}
