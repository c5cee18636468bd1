import { EventEmitter } from 'node:events'
import type { Relay } from '../store/store.ts'

export interface Draft {
  entry: number
  text: string
}

export type News = 'change' | 'text' | 'moved'

/** An event stream has opened or closed, on any node. */
export interface StreamNotice {
  browser: string
  stream: string
  page: string
  isOpen: boolean
}

type Notice =
  | { type: 'change'; chat: string; isWriting: boolean }
  | { type: 'moved' | 'resend'; chat: string }
  | ({ type: 'text'; chat: string; from: number } & Draft)
  | ({ type: 'stream' } & StreamNotice)

/** Even escaped, a piece this long fits one message of the relay. */
const pieceLength = 1_200

/**
 * Says that a chat has news, and never what: each follower reads from its own place in the chat,
 * so a slow one has nothing queued for it. The text of replies in progress is the only content here.
 */
export class Feed {
  readonly #events = new EventEmitter().setMaxListeners(0)
  readonly #drafts = new Map<string, Draft & { isOwn: boolean }>()
  readonly #relay: Relay

  constructor(relay: Relay) {
    this.#relay = relay
    relay.onMessage = (message) => this.#hear(JSON.parse(message))
    relay.onResume = () => this.#events.emit('resume')
  }

  changed(chat: string, { dueAt, isWriting }: { dueAt: number | null; isWriting: boolean }) {
    this.#tell({ type: 'change', chat, isWriting })
    if (dueAt !== null) this.#events.emit('due', dueAt)
  }

  /** The chat is no longer the visitor's who may be following it. */
  moved(chat: string) {
    this.#tell({ type: 'moved', chat })
  }

  /** Sets the text so far of the chat's reply, or forgets it. */
  write(chat: string, draft: Draft | undefined) {
    if (!draft) return void this.#drafts.delete(chat)
    const before = this.#drafts.get(chat)
    this.#drafts.set(chat, { ...draft, isOwn: true })
    this.#events.emit(`chat ${chat}`, 'text')
    this.#relayText(chat, draft, before?.entry === draft.entry ? before.text.length : 0)
  }

  draft(chat: string): Draft | undefined {
    return this.#drafts.get(chat)
  }

  streamChanged(notice: StreamNotice) {
    this.#tell({ type: 'stream', ...notice })
  }

  follow(chat: string, listener: (news: News) => void) {
    return this.#on(`chat ${chat}`, listener)
  }

  followStreams(browser: string, listener: (notice: StreamNotice) => void) {
    return this.#on(`browser ${browser}`, listener)
  }

  onDue(listener: (dueAt: number) => void) {
    this.#on('due', listener)
  }

  /** News from other nodes may have been missed. */
  onResume(listener: () => void) {
    this.#on('resume', listener)
  }

  #on<Detail>(topic: string, listener: (detail: Detail) => void) {
    this.#events.on(topic, listener)
    return () => void this.#events.off(topic, listener)
  }

  #tell(notice: Notice) {
    this.#relay.send(JSON.stringify(notice))
    this.#hear(notice)
  }

  #hear(notice: Notice) {
    if (notice.type === 'stream') return void this.#events.emit(`browser ${notice.browser}`, notice)
    const { chat } = notice
    const draft = this.#drafts.get(chat)
    if (notice.type === 'resend') return void (draft?.isOwn && this.#relayText(chat, draft, 0))
    if (notice.type === 'change' && !notice.isWriting && !draft?.isOwn) this.#drafts.delete(chat)
    if (notice.type === 'text') {
      const known = draft?.entry === notice.entry ? draft.text : ''
      // This node started, or lost its relay, in mid-reply.
      if (notice.from > known.length) return this.#relay.send(JSON.stringify({ type: 'resend', chat }))
      // A node that stalled may still be writing a reply that has since been replaced.
      if (draft && draft.entry > notice.entry) return
      this.#drafts.set(chat, {
        entry: notice.entry,
        text: known + notice.text.slice(known.length - notice.from),
        isOwn: false,
      })
    }
    this.#events.emit(`chat ${chat}`, notice.type)
  }

  #relayText(chat: string, { entry, text }: Draft, start: number) {
    for (let from = start; from < text.length; from += pieceLength) {
      this.#relay.send(JSON.stringify({ type: 'text', chat, entry, from, text: text.slice(from, from + pieceLength) }))
    }
  }
}
