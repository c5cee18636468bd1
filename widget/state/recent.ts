import { computed, effect } from '@preact/signals'
import { type Entry, hasEnded } from '../../protocol/chat.ts'
import type { Storage } from '../connection/storage.ts'
import type { Chat } from './chat.ts'

export type Recent = Awaited<ReturnType<typeof openRecent>>

const most = { tabs: 20, chats: 5, entries: 30 }

/** Only what is over is remembered, so nothing remembered can run, ask or stream. */
const isOver = (entry: Entry) =>
  entry.kind === 'call' ? hasEnded(entry) : !(entry.kind === 'reply' && entry.state === 'writing')

/** A short list of pairs, newest last, with one replaced or taken out. */
const withPair = <Value>(pairs: [string, Value][], key: string, value: Value | undefined, limit: number) => {
  const others = pairs.filter(([other]) => other !== key)
  return value ? [...others, [key, value] as [string, Value]].slice(-limit) : others
}

/**
 * Remembers which chat each tab shows, and how the last few chats ended, to show before the server has answered.
 * An identified visitor's transcript is never kept: only the server can tell that their token is good.
 */
export async function openRecent(storage: Storage, tab: string, subject?: string) {
  const [tabs = [], stored = []] = await Promise.all([storage.get('tabs'), storage.get('transcripts')])
  const transcripts = new Map(stored)

  function keep(chat: string, entries?: Entry[]) {
    if (subject) return
    transcripts.set(chat, entries ?? [])
    void storage.update('transcripts', (pairs = []) => withPair(pairs, chat, entries, most.chats))
  }

  return {
    /** A new tab goes on where this browser left off; an identified visitor may since have used another. */
    shown: new Map(tabs).get(tab) ?? (subject ? undefined : tabs.at(-1)?.[1]),
    forget: (chat: string) => keep(chat),

    follow(chat: Chat) {
      const guess = chat.key.value
      const remembered = transcripts.get(guess) ?? []
      const isLoaded = computed(() => !!chat.head.value)
      const stops = [
        effect(() => {
          const id = chat.key.value
          if (id) void storage.update('tabs', (pairs = []) => withPair(pairs, tab, id, most.tabs))
          if (guess && id !== guess) keep(guess)
        }),
        effect(() => {
          const entries = chat.entries.value
          if (entries.length > 0) keep(chat.key.value, entries.filter(isOver).slice(-most.entries))
        }),
      ]
      return {
        entries: computed(() => (isLoaded.value ? chat.entries.value : remembered)),
        stop() {
          for (const stop of stops) stop()
        },
      }
    },
  }
}
