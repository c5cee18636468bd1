import { hash, randomUUID } from 'node:crypto'
import type { ServerResponse } from 'node:http'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import { loseCallsOf, tabMs } from '../chats/calls.ts'
import type { Chats } from '../chats/chats.ts'
import { keepPresent, openPage, pageId, presenceMs } from '../chats/pages.ts'
import { readSeqs } from '../chats/reading.ts'
import { metrics } from '../metering/metrics.ts'
import { Follower, type Place } from './follower.ts'

interface Wish extends Place {
  token: string
  tab: string
  /** Send what is new, and end. */
  once: boolean
}

/** Of a browser's six HTTP/1.1 connections, this leaves half for commands and files. */
const streamsPerBrowser = 3
const heartbeatMs = 15_000
/** A page that has gone counts as open for this long, since most often the next is on its way. */
const pageLoadMs = 5_000

const headers = {
  'Content-Type': 'text/event-stream',
  'Cache-Control': 'no-store, no-transform',
  // Tells nginx not to hold the stream back.
  'X-Accel-Buffering': 'no',
}

/** This node's open event streams, which are also how the server knows which pages are open. */
export class Streams {
  readonly #chats: Chats
  readonly #report: (error: unknown) => void
  /** Each with the id of its page. */
  readonly #followers = new Map<Follower, string>()
  readonly #heartbeat = setInterval(() => this.#beat(), heartbeatMs)
  #isClosed = false

  constructor(chats: Chats, log: Logger) {
    this.#chats = chats
    this.#report = (error) => this.#isClosed || log.error({ err: error }, 'The database failed an event stream')
    chats.feed.onResume(() => this.#wakeThoseBehind().catch(this.#report))
  }

  get size() {
    return this.#followers.size
  }

  /** Writes to Node's own response: a web stream for each idle tab would take several times the memory. */
  async serve(response: ServerResponse, wish: Wish) {
    const follower = new Follower(this.#chats, response, wish)
    const page = pageId(wish.chat, wish.tab)
    response.writeHead(200, headers).write(':\n\n')
    // A chat can still be read when nothing can be written.
    await keepPresent(this.#chats.db, [page], presenceMs).catch(this.#report)
    await (wish.once || this.#isClosed ? follower.catchUp() : this.#follow(follower, page, wish, response)).catch(
      this.#report,
    )
    response.end()
  }

  close() {
    this.#isClosed = true
    clearInterval(this.#heartbeat)
    for (const follower of this.#followers.keys()) follower.end()
  }

  async #follow(follower: Follower, page: string, wish: Wish, response: ServerResponse) {
    const { feed } = this.#chats
    const notice = { browser: hash('sha256', wish.token, 'base64url'), stream: randomUUID(), page }
    feed.streamChanged({ ...notice, isOpen: true })
    /** The browser's streams that have opened since, with their pages. */
    const newer = new Map<string, string>()
    const unfollow = feed.followStreams(notice.browser, ({ stream, page, isOpen }) => {
      if (isOpen) newer.set(stream, page)
      else newer.delete(stream)
      if (newer.size >= streamsPerBrowser) follower.end('event: poll\ndata: {}\n\n')
    })
    metrics.streams.set(this.#followers.set(follower, page).size)
    try {
      await follower.follow()
    } finally {
      unfollow()
      this.#followers.delete(follower)
      metrics.streams.set(this.size)
      feed.streamChanged({ ...notice, isOpen: false })
      const hasGone = response.destroyed && !this.#isClosed && ![...newer.values()].includes(page)
      if (hasGone) this.#seeOff(page, wish).catch(this.#report)
    }
  }

  async #seeOff(page: string, { chat, tab }: Wish) {
    await keepPresent(this.#chats.db, [page], pageLoadMs)
    // A call's own deadline would do, but can be minutes away.
    await sleep(tabMs, undefined, { ref: false })
    if (this.#isClosed || (await openPage(this.#chats.db, chat, tab))?.tab === tab) return
    if ((await readSeqs(this.#chats.db, [chat])).has(chat))
      await this.#chats.change(chat, (chat) => loseCallsOf(tab, chat))
  }

  #beat() {
    for (const follower of this.#followers.keys()) follower.beat()
    keepPresent(this.#chats.db, [...this.#followers.values()], presenceMs).catch(this.#report)
    this.#wakeThoseBehind().catch(this.#report)
  }

  /** A node can die between a commit and its notice. */
  async #wakeThoseBehind() {
    const followers = [...this.#followers.keys()]
    const seqs = await readSeqs(
      this.#chats.db,
      followers.map(({ chat }) => chat),
    )
    for (const follower of followers) {
      const seq = seqs.get(follower.chat)
      if (seq === undefined) follower.end()
      else if (seq > follower.seq) follower.fallBehind()
    }
  }
}
