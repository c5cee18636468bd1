import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from 'hono'
import { streamSSE } from 'hono/streaming'
import type { Logger } from 'pino'
import { loseCallsOf, tabMs } from '../chats/calls.ts'
import type { Chats } from '../chats/chats.ts'
import { keepPresent, openPage, presenceMs } from '../chats/pages.ts'
import { Follower, type Wish } from './follower.ts'

/** Of a browser's six HTTP/1.1 connections, this leaves half for commands and files. */
const streamsPerBrowser = 3
const heartbeatMs = 15_000
/** A page that has gone counts as open for this long, since most often the next is on its way. */
const pageLoadMs = 5_000

/** The open event streams, which are also how the server knows which pages are open. */
export class Streams {
  readonly #chats: Chats
  readonly #report: (error: unknown) => void
  /** Oldest first. */
  readonly #byBrowser = new Map<string, Follower[]>()
  readonly #heartbeat = setInterval(() => this.#beat(), heartbeatMs)
  #isClosed = false

  constructor(chats: Chats, log: Logger) {
    this.#chats = chats
    this.#report = (error) => log.error({ err: error }, 'An event stream broke')
  }

  open(context: Context, wish: Wish) {
    // Tells nginx not to hold the stream back.
    context.header('X-Accel-Buffering', 'no')
    return streamSSE(context, (stream) =>
      this.#serve(new Follower(this.#chats, stream, wish), wish).catch(this.#report),
    )
  }

  close() {
    this.#isClosed = true
    clearInterval(this.#heartbeat)
    for (const follower of [...this.#byBrowser.values()].flat()) follower.end()
  }

  async #serve(follower: Follower, wish: Wish) {
    const { browser, once } = wish
    await keepPresent(this.#chats.db, [follower.page], presenceMs)
    if (once || this.#isClosed) return follower.catchUp()

    const all = [...(this.#byBrowser.get(browser) ?? []), follower]
    for (const oldest of all.splice(0, all.length - streamsPerBrowser)) oldest.end('poll')
    this.#byBrowser.set(browser, all)
    try {
      await follower.follow()
    } finally {
      const others = this.#byBrowser.get(browser)?.filter((other) => other !== follower) ?? []
      if (others.length > 0) this.#byBrowser.set(browser, others)
      else this.#byBrowser.delete(browser)
      const hasGone = follower.hasLeft && !this.#isClosed && !others.some(({ page }) => page === follower.page)
      if (hasGone) this.#seeOff(follower.page, wish).catch(this.#report)
    }
  }

  async #seeOff(page: string, { chat, tab }: Wish) {
    await keepPresent(this.#chats.db, [page], pageLoadMs)
    // A call's own deadline would do, but can be minutes away.
    await sleep(tabMs, undefined, { ref: false })
    if (this.#isClosed || (await openPage(this.#chats.db, chat, tab))?.tab === tab) return
    await this.#chats.change(chat, (chat) => loseCallsOf(tab, chat))
  }

  #beat() {
    const followers = [...this.#byBrowser.values()].flat()
    for (const follower of followers) follower.beat()
    keepPresent(
      this.#chats.db,
      followers.map(({ page }) => page),
      presenceMs,
    ).catch(this.#report)
  }
}
