import { computed, effect, type ReadonlySignal } from '@preact/signals'
import type { Chat } from '../state/chat.ts'
import type { Outbox } from '../state/outbox.ts'
import type { Bridge } from './handshake.ts'

/** Tells the host what its launcher and its listeners need to know. Returns how to stop. */
export function reportStatus(chat: Chat, outbox: Outbox, unread: ReadonlySignal<number>, bridge: Bridge) {
  // Unknown until the chat has loaded: a hasty "inactive" would keep the next page from waking the frame.
  const active = computed(() => {
    if (outbox.unsent.value.length > 0) return true
    const head = chat.head.value
    return head && (chat.busy.value || head.timers.length > 0)
  })

  chat.onChange((entry) => {
    if (entry.kind !== 'call') return
    void bridge.notify({ id: entry.id, tool: entry.tool, class: entry.class, state: entry.state })
  })

  return effect(() => {
    if (active.value !== undefined) void bridge.status({ unread: unread.value, active: active.value })
  })
}
