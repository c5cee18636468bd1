import { EventEmitter } from 'node:events'

export interface Draft {
  entry: number
  text: string
}

/**
 * Says that a chat has news, and never what: each follower reads from its own place in the chat,
 * so a slow one has nothing queued for it. The text of replies in progress is the only content here.
 */
export class Feed {
  readonly #events = new EventEmitter().setMaxListeners(0)
  readonly #drafts = new Map<string, Draft>()

  changed(chat: string, dueAt: number | null) {
    this.#events.emit(`chat ${chat}`, 'change')
    if (dueAt !== null) this.#events.emit('due', dueAt)
  }

  /** The chat is no longer the visitor's who may be following it. */
  moved(chat: string) {
    this.#events.emit(`chat ${chat}`, 'moved')
  }

  /** Sets the text so far of the chat's reply, or forgets it. */
  write(chat: string, draft: Draft | undefined) {
    if (!draft) return void this.#drafts.delete(chat)
    this.#drafts.set(chat, draft)
    this.#events.emit(`chat ${chat}`, 'text')
  }

  draft(chat: string) {
    return this.#drafts.get(chat)
  }

  follow(chat: string, listener: (news: 'change' | 'text' | 'moved') => void) {
    this.#events.on(`chat ${chat}`, listener)
    return () => void this.#events.off(`chat ${chat}`, listener)
  }

  onDue(listener: (dueAt: number) => void) {
    this.#events.on('due', listener)
  }
}
