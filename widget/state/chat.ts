import { batch, computed, signal } from '@preact/signals'
import type { Entry } from '../../protocol/chat.ts'
import { type ChatEvent, type ChatView, type EntryPage, reduce, type Snapshot } from '../../protocol/events.ts'
import type { Opening } from '../../protocol/http.ts'
import type { Api } from '../connection/api.ts'
import { follow } from '../connection/events.ts'

export type Chat = ReturnType<typeof openChat>

const noEntries: Entry[] = []
const stateOf = (entry: Entry) => ('state' in entry ? entry.state : undefined)

interface Following {
  tab: string
  /** Aborts when the chat is no longer shown. */
  left: AbortSignal
  onGone(chat: string): void
}

/** One of the visitor's chats, kept up to date. Each signal changes only when its own part does. */
export function openChat(api: Api, opening: Opening, { tab, left, onGone }: Following) {
  const key = signal(opening.id ?? opening.resume ?? '')
  const view = signal<ChatView>()
  const head = computed(() => view.value?.head)
  const listeners = new Set<(entry: Entry) => void>()
  let clockSkew = 0
  let loadingOlder = false

  async function load() {
    const { value } = await api.request<Snapshot>('/chats', opening, () => !left.aborted)
    // Refusals are waited out until the visitor has turned to another chat, and then this one never opens.
    if (!value) return new Promise<never>(() => {})
    const { now, ...snapshot } = value
    clockSkew = now - Date.now()
    batch(() => {
      key.value = snapshot.id
      view.value = snapshot
    })
    const path = () => `/chats/${snapshot.id}/events?after=${view.value?.seq}&tab=${tab}`
    void follow(api, { path, left, onEvent, onGone: () => onGone(snapshot.id) })
    return snapshot.id
  }

  function onEvent(event: ChatEvent) {
    const before = view.value
    if (!before) return
    // Text from 0 is the whole reply so far, which is another one if its step restarted while we were away.
    const restarts = event.type === 'text' && event.from === 0 && event.entry === before.writing?.entry
    view.value = reduce(restarts ? { ...before, writing: undefined } : before, event)
    if (event.type !== 'change' || event.seq <= before.seq) return
    for (const entry of event.entries) {
      const known = before.entries.findLast(({ id }) => id === entry.id)
      if (!known || stateOf(known) !== stateOf(entry)) for (const listener of listeners) listener(entry)
    }
  }

  async function loadOlder() {
    const { id, entries, hasOlder } = view.value ?? {}
    if (!hasOlder || loadingOlder) return
    loadingOlder = true
    const { value: older } = await api.request<EntryPage>(`/chats/${id}/entries?before=${entries?.[0]?.id}`)
    loadingOlder = false
    const chat = view.value
    if (older && chat) view.value = { ...chat, entries: [...older.entries, ...chat.entries], hasOlder: older.hasOlder }
  }

  return {
    id: load(),
    /** Its id, or until the server has answered the one that was asked for, if any. */
    key,
    head,
    entries: computed(() => view.value?.entries ?? noEntries),
    hasOlder: computed(() => view.value?.hasOlder),
    writing: computed(() => view.value?.writing),
    /** Whether there is a run to stop. */
    busy: computed(() => head.value?.activity.status === 'working' || head.value?.activity.status === 'waiting'),
    /** The time on the server's clock. */
    now: () => Date.now() + clockSkew,
    loadOlder,
    /** Hears of each entry that appears or changes its state from now on, and never of history. */
    onChange(listener: (entry: Entry) => void) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
  }
}
