import type { Entry, Head } from './chat.ts'

/** A run of entries, oldest first. */
export interface EntryPage {
  entries: Entry[]
  hasOlder: boolean
}

/** A chat as of change number `seq`, with its newest entries. */
export interface Snapshot extends EntryPage {
  id: string
  seq: number
  head: Head
  /** The server's clock, which countdowns go by. */
  now: number
}

export type ChatEvent =
  /** All that was committed since the last event, up to `seq`. Entries come whole, and replace those with their id. */
  | { type: 'change'; seq: number; head: Head; entries: Entry[] }
  /** A piece of the reply in progress, which begins `from` characters in. */
  | { type: 'text'; entry: number; from: number; text: string }

export interface ChatView extends Omit<Snapshot, 'now'> {
  /** The text so far of the reply in progress. It stands apart, so that streaming leaves `entries` as it is. */
  writing?: { entry: number; text: string }
}

/** Repeated and late events change nothing. */
export function reduce(chat: ChatView, event: ChatEvent): ChatView {
  if (event.type === 'text') {
    const known = chat.writing?.entry === event.entry ? chat.writing.text : ''
    const follows = event.from <= known.length && event.from + event.text.length > known.length
    if (!follows || !isBeingWritten(chat.entries, event.entry)) return chat
    return { ...chat, writing: { entry: event.entry, text: known + event.text.slice(known.length - event.from) } }
  }
  if (event.seq <= chat.seq) return chat
  const entries = merge(chat, event.entries)
  const writing = chat.writing && isBeingWritten(entries, chat.writing.entry) ? chat.writing : undefined
  return { ...chat, seq: event.seq, head: event.head, entries, writing }
}

function isBeingWritten(entries: Entry[], id: number) {
  const entry = entries.findLast((entry) => entry.id === id)
  return entry?.kind === 'reply' && entry.state === 'writing'
}

function merge({ entries, hasOlder }: EntryPage, changed: Entry[]) {
  if (changed.length === 0) return entries
  // An entry from before the loaded pages would leave a gap; it comes with its own page.
  const first = hasOlder ? (entries[0]?.id ?? 0) : 0
  const byId = new Map([...entries, ...changed].map((entry) => [entry.id, entry]))
  return [...byId.values()].filter(({ id }) => id >= first).sort((a, b) => a.id - b.id)
}
