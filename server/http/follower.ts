import type { ServerResponse } from 'node:http'
import type { ChatEvent } from '../../protocol/events.ts'
import type { Chats } from '../chats/chats.ts'
import { readChange } from '../chats/reading.ts'

export interface Place {
  chat: string
  /** The last change that the tab has. */
  after: number
  /** When the visitor's signed token runs out. */
  expiresAt?: number
}

/** One tab's place in one chat. It writes only as fast as the tab reads, and then sends all that it missed at once. */
export class Follower {
  readonly chat: string
  seq: number
  readonly #chats: Chats
  readonly #response: ServerResponse
  readonly #expiresAt: number
  #sent = { entry: 0, length: 0 }
  #isBehind = true
  #isEnded = false
  #wake = () => {}

  constructor(chats: Chats, response: ServerResponse, { chat, after, expiresAt }: Place) {
    this.chat = chat
    this.seq = after
    this.#chats = chats
    this.#response = response
    this.#expiresAt = expiresAt ?? Number.POSITIVE_INFINITY
    response.on('drain', () => this.#wake()).on('close', () => this.end())
  }

  /** Resolves when the stream should end, or the tab has gone. */
  async follow() {
    const unfollow = this.#chats.feed.follow(this.chat, (news) => {
      if (news === 'moved') this.end()
      else if (news === 'change') this.fallBehind()
      else this.#wake()
    })
    try {
      while (!this.#isEnded && !this.#response.destroyed && Date.now() < this.#expiresAt) {
        const { promise: woken, resolve } = Promise.withResolvers<void>()
        this.#wake = resolve
        if (!this.#response.writableNeedDrain) await this.catchUp()
        await woken
      }
    } finally {
      unfollow()
    }
  }

  async catchUp() {
    // Text must never arrive before the change that made its reply.
    while (this.#isBehind) {
      if (this.#response.writableNeedDrain) return
      this.#isBehind = false
      const news = await readChange(this.#chats.db, this.chat, this.seq)
      if (!news) continue
      this.#isBehind ||= !news.isAll
      this.seq = news.change.seq
      this.#send(news.change)
    }
    const draft = this.#chats.feed.draft(this.chat)
    const from = draft?.entry === this.#sent.entry ? this.#sent.length : 0
    if (!draft || draft.text.length <= from) return
    this.#sent = { entry: draft.entry, length: draft.text.length }
    this.#send({ type: 'text', entry: draft.entry, from, text: draft.text.slice(from) })
  }

  fallBehind() {
    this.#isBehind = true
    this.#wake()
  }

  beat() {
    if (!this.#response.writableNeedDrain) this.#response.write(':\n\n')
    this.#wake()
  }

  end(lastWords = '') {
    if (lastWords && !this.#isEnded) this.#response.write(lastWords)
    this.#isEnded = true
    this.#wake()
  }

  #send(event: ChatEvent) {
    if (!this.#isEnded) this.#response.write(`data: ${JSON.stringify(event)}\n\n`)
  }
}
