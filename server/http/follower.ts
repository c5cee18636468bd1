import type { SSEStreamingApi } from 'hono/streaming'
import type { ChatEvent } from '../../protocol/events.ts'
import type { Chats } from '../chats/chats.ts'
import { pageId } from '../chats/pages.ts'
import { readChange } from '../chats/reading.ts'

export interface Wish {
  chat: string
  browser: string
  tab: string
  after: number
  /** Send what is new, and end. */
  once: boolean
  /** When the visitor's signed token runs out. */
  expiresAt?: number
}

/** One tab's place in one chat. It writes only as fast as the tab reads, and then sends all that it missed at once. */
export class Follower {
  readonly page: string
  readonly #chats: Chats
  readonly #chat: string
  readonly #stream: SSEStreamingApi
  readonly #expiresAt: number
  #seq: number
  #sent = { entry: 0, length: 0 }
  #isBehind = true
  #owesBeat = true
  #ending?: 'poll' | 'close'
  #wake = () => {}

  constructor(chats: Chats, stream: SSEStreamingApi, { chat, tab, after, expiresAt }: Wish) {
    this.page = pageId(chat, tab)
    this.#chats = chats
    this.#chat = chat
    this.#stream = stream
    this.#seq = after
    this.#expiresAt = expiresAt ?? Number.POSITIVE_INFINITY
    stream.onAbort(() => this.end())
  }

  get hasLeft() {
    return this.#stream.aborted
  }

  async follow() {
    const unfollow = this.#chats.feed.follow(this.#chat, (news) => {
      if (news === 'moved') return this.end()
      this.#isBehind ||= news === 'change'
      this.#wake()
    })
    try {
      while (!this.#ending && Date.now() < this.#expiresAt) {
        const woken = new Promise<void>((resolve) => {
          this.#wake = resolve
        })
        await this.catchUp()
        if (!this.#ending) await woken
      }
      if (this.#ending === 'poll') await this.#stream.writeSSE({ event: 'poll', data: '{}' })
    } finally {
      unfollow()
    }
  }

  async catchUp() {
    if (this.#owesBeat) {
      this.#owesBeat = false
      await this.#stream.write(':\n\n')
    }
    // Text must never arrive before the change that made its reply.
    while (this.#isBehind) {
      this.#isBehind = false
      const change = await readChange(this.#chats.db, this.#chat, this.#seq)
      if (!change) continue
      this.#seq = change.seq
      await this.#send(change)
    }
    const draft = this.#chats.feed.draft(this.#chat)
    const from = draft?.entry === this.#sent.entry ? this.#sent.length : 0
    if (!draft || draft.text.length === from) return
    this.#sent = { entry: draft.entry, length: draft.text.length }
    await this.#send({ type: 'text', entry: draft.entry, from, text: draft.text.slice(from) })
  }

  beat() {
    this.#owesBeat = true
    this.#wake()
  }

  end(how: 'poll' | 'close' = 'close') {
    this.#ending ??= how
    this.#wake()
  }

  #send(event: ChatEvent) {
    return this.#stream.write(`data: ${JSON.stringify(event)}\n\n`)
  }
}
