import { computed, effect, type ReadonlySignal } from '@preact/signals'
import type { Chat } from '../state/chat.ts'
import type { ChatList } from '../state/chat-list.ts'
import type { Session } from '../state/session.ts'
import type { Bridge } from './handshake.ts'

/** Tells the host what its launcher needs to know of all the visitor's chats. Returns how to stop. */
export function reportStatus(session: ReadonlySignal<Session>, others: ChatList, bridge: Bridge) {
  const unread = computed(() => session.value.unread.value + others.unread.value)
  // Unknown until all has loaded: a hasty "inactive" would keep the next page from waking the frame.
  const active = computed(() => {
    const shown = session.value.pending.value
    return shown === false ? others.pending.value : shown
  })

  return effect(() => {
    if (active.value !== undefined) void bridge.status({ unread: unread.value, active: active.value })
  })
}

/** Tells the site's `call` listeners of each change. Returns how to stop. */
export const reportCalls = (chat: Chat, bridge: Bridge) =>
  chat.onChange((entry) => {
    if (entry.kind !== 'call') return
    void bridge.notify({ id: entry.id, tool: entry.tool, class: entry.class, state: entry.state })
  })
