import { batch, computed, type Signal, signal } from '@preact/signals'
import type { ErrorCode } from '../../protocol/http.ts'
import { limits } from '../../protocol/limits.ts'
import { randomId } from '../connection/ids.ts'
import type { Storage, Unsent } from '../connection/storage.ts'
import type { Commands } from '../link/commands.ts'
import type { Chat } from './chat.ts'
import { openDrafts } from './drafts.ts'

export type Outbox = Awaited<ReturnType<typeof openOutbox>>

/** Messages on their way to the server, each to its own chat. They outlive the page, and a refused one comes back. */
export async function openOutbox(storage: Storage, refusal: Signal<ErrorCode | undefined>) {
  const [drafts, kept = []] = await Promise.all([openDrafts(storage), storage.get('outbox')])
  const queued = signal(kept)
  /** By chat, the last delivery, so that messages keep their order however often the visitor switches. */
  const deliveries = new Map<string, Promise<void>>()
  let shown: Chat

  const find = (id: string) => queued.value.find((message) => message.id === id)

  function change(next: (messages: Unsent[]) => Unsent[]) {
    queued.value = next(queued.value)
    void storage.update('outbox', (messages = []) => next(messages))
  }

  function giveBack({ chat, text }: Unsent, code: ErrorCode) {
    drafts.giveBack(code === 'not-found' ? shown.key.value : chat, text)
    refusal.value = code
  }

  /** Words written before the server has said which chat is shown belong to the one that it names. */
  function correct(guess: string, chat: string) {
    const isGuessed = ({ id, chat }: Unsent) => chat === guess && (!guess || !kept.some((old) => old.id === id))
    drafts.move(guess, chat)
    change((messages) => messages.map((message) => (isGuessed(message) ? { ...message, chat } : message)))
  }

  /** The shown chat's part. */
  function of(chat: Chat, commands: Commands) {
    shown = chat
    const { key } = chat
    const guess = key.value
    const named = chat.id.then((id) => id === guess || correct(guess, id))
    /** Accepted, and shown until their entries come. */
    const accepted = signal<Unsent[]>([])

    async function deliver(message: Unsent, isKept: boolean) {
      const { id, text } = message
      const isOwn = message.chat === key.value
      const action = { type: 'send', text } as const
      const { refused } = await (isOwn ? commands.send(action, id) : commands.post(action, id, message.chat))
      batch(() => {
        if (refused && find(id)) giveBack(message, refused.code)
        // One from an earlier page may be far back in the chat, where its entry would never be seen.
        if (!refused && isOwn && !(isKept && chat.hasOlder.value)) accepted.value = [...accepted.value, message]
        change((messages) => messages.filter((other) => other.id !== id))
      })
    }

    async function dispatch(id: string, isKept = false) {
      await named
      const message = find(id)
      if (!message) return
      const turn = deliveries.get(message.chat) ?? Promise.resolve()
      deliveries.set(message.chat, turn.then(() => deliver(message, isKept)).catch(reportError))
    }

    return {
      draft: computed(() => drafts.of(key.value)),
      setDraft: (text: string) => drafts.set(key.value, text),

      send(written: string) {
        const message = { id: randomId(), chat: key.value, text: written.trim() }
        if (!message.text) return
        if (message.text.length > limits.message) return giveBack(message, 'too-large')
        refusal.value = undefined
        change((messages) => [...messages, message])
        void dispatch(message.id)
      },

      /** Sends what earlier pages left unsent, in this chat or another. */
      sendKept() {
        for (const { id } of kept) void dispatch(id, true)
      },

      unsent: computed(() => {
        const arrived = new Set(chat.entries.value.map((entry) => entry.kind === 'message' && entry.command))
        const waiting = [...accepted.value, ...queued.value.filter((message) => message.chat === key.value)]
        return waiting.filter(({ id }) => !arrived.has(id))
      }),
    }
  }

  /** What was typed or left unsent in a chat that went along on signing in is now this visitor's, as a draft. */
  async function takeAlong(chat: string, from: Storage) {
    const [unsent = [], { [chat]: draft, ...others } = {}] = await Promise.all([from.get('outbox'), from.get('drafts')])
    for (const { text } of unsent.filter((message) => message.chat === chat)) drafts.giveBack(chat, text)
    if (draft) drafts.giveBack(chat, draft)
    void from.update('outbox', (messages) => messages?.filter((message) => message.chat !== chat))
    void from.update('drafts', () => others)
  }

  return {
    of,
    takeAlong,
    drafts,
    /** How many messages the server has yet to answer, in all chats. */
    waiting: computed(() => queued.value.length),
    discard: (chat: string) => change((messages) => messages.filter((message) => message.chat !== chat)),
  }
}
