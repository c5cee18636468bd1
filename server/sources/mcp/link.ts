import { setTimeout as sleep } from 'node:timers/promises'
import type { Dialer } from './dial.ts'
import { Unsent } from './failures.ts'
import type { Request, Session } from './session.ts'
import { unlessAborted } from './waiting.ts'

interface Watcher {
  /** Run on connecting, whenever there may be news, and once a minute. It is also the sign of life. */
  look: Request<void>
  /** The server cannot be used, until `look` next succeeds. */
  lost(error: unknown): void
}

const shortestPauseMs = 250
const longestPauseMs = 60_000

/** The session that all visitors share, kept up for as long as the source is open. */
export class Link {
  readonly #dialer: Dialer
  readonly #headers: Record<string, string>
  readonly #closed = new AbortController()
  #news = new AbortController()
  #session?: Session
  #dialing?: Promise<Session>

  constructor(dialer: Dialer, headers: Record<string, string>, watcher: Watcher) {
    this.#dialer = dialer
    this.#headers = headers
    void this.#watch(watcher)
  }

  /** A request that the server refused for its session is sent once more, in a new one. No other is ever repeated. */
  async run<Result>(request: Request<Result>, signal: AbortSignal) {
    for (let isRepeat = false; ; isRepeat = true) {
      const session = await unlessAborted(this.#connected(), signal).catch((error) => {
        throw new Unsent(error)
      })
      try {
        return await session.run(request)
      } catch (error) {
        if (!(error instanceof Unsent)) throw error
        session.retire()
        if (isRepeat) throw error
      }
    }
  }

  /** Has the server looked at now, unless it is known to be down. */
  readonly check = () => this.#news.abort()

  close() {
    this.#closed.abort()
    this.check()
  }

  async #connected() {
    if (this.#session && !this.#session.isSpent) return this.#session
    this.#dialing ??= this.#dialer
      .dial(this.#headers, this.check)
      .then((session) => {
        // The server behind a new session may have other tools.
        if (this.#session) this.check()
        this.#session = session
        return session
      })
      .finally(() => {
        this.#dialing = undefined
      })
    return this.#dialing
  }

  async #watch({ look, lost }: Watcher) {
    const { signal } = this.#closed
    let backoffMs = shortestPauseMs
    let failedAt = 0
    while (!signal.aborted) {
      this.#news = new AbortController()
      try {
        if (this.#session?.ending) throw this.#session.ending
        await this.run(look, signal)
        // The short pause holds whatever the news, so that no server can keep this loop spinning.
        await Promise.all([pause(shortestPauseMs, signal), pause(longestPauseMs, this.#news.signal)])
      } catch (error) {
        if (signal.aborted) return
        lost(this.#session?.ending ?? error)
        this.#session?.retire()
        this.#session = undefined
        // Only a long calm resets it: a command that crashes right after each start has not recovered.
        const isCalm = Date.now() - failedAt > 3 * longestPauseMs
        backoffMs = isCalm ? shortestPauseMs : Math.min(2 * backoffMs, longestPauseMs)
        failedAt = Date.now()
        await pause(backoffMs, signal)
      }
    }
  }
}

const pause = (ms: number, signal: AbortSignal) => sleep(ms, undefined, { signal, ref: false }).catch(() => {})
