import { setTimeout as sleep } from 'node:timers/promises'
import { Client, SseError, type Transport } from '@modelcontextprotocol/client'
import manifest from '../../../package.json' with { type: 'json' }
import { CommandTransport } from './command.ts'
import { Broken, isSessionUnknown, Unsent } from './failures.ts'
import { HttpTransport, SseTransport } from './remote.ts'
import { unlessAborted } from './waiting.ts'

export type Request<Result> = (client: Client) => Promise<Result>

export interface Way {
  transport(headers: Record<string, string>): Transport
  /** `legacy` is the `initialize` handshake. `auto` first asks whether the server speaks 2026-07-28 or later. */
  versions: 'legacy' | 'auto'
}

/** Some hosts end every stream at once. */
const shortestLifeMs = 30_000

/** One connection to a server, from its handshake to its end. */
export class Session {
  readonly #client: Client
  readonly #transport: Transport
  readonly #gone = Promise.withResolvers<void>()
  readonly #requests = new Set<Promise<unknown>>()
  readonly #onnews?: () => void
  #ending?: Broken
  #isRetired = false
  #closing?: Promise<void>

  /** `onnews` is called when the tools may have changed, or the server may have gone. */
  constructor({ transport, versions }: Way, headers: Record<string, string>, onnews?: () => void) {
    this.#transport = transport(headers)
    this.#onnews = onnews
    this.#client = new Client(
      { name: 'pagehand', version: manifest.version },
      {
        versionNegotiation: { mode: versions },
        listChanged: onnews && { tools: { autoRefresh: false, debounceMs: 0, onChanged: onnews } },
      },
    )
  }

  /** Resolves once it has been closed, and has left nothing behind. */
  get gone() {
    return this.#gone.promise
  }

  /** Why it has ended, if it has. */
  get ending() {
    return (this.#transport instanceof CommandTransport && this.#transport.ending) || this.#ending
  }

  async open(deadline: AbortSignal) {
    const client = this.#client
    const abandon = new AbortController()
    void this.gone.then(() => abandon.abort())
    try {
      // The client's own time-out does not cover a stream that opens and then says nothing.
      const connected = client.connect(this.#transport, { timeout: 2 ** 31 - 1 })
      await unlessAborted(connected, AbortSignal.any([deadline, abandon.signal]))
    } catch (error) {
      void this.close()
      throw this.ending ?? error
    }
    client.onclose = () => {
      this.#ending = new Broken('The connection was closed.')
      void this.close()
      this.#onnews?.()
    }
    client.onerror = (error) => {
      // This stream would come back by itself, but as a session that has had no handshake.
      if (error instanceof SseError) void client.close()
      else if (error.cause) this.#onnews?.()
    }
    void this.#watchSubscription()
  }

  /** Whether new requests need another session. */
  get isSpent() {
    return this.#isRetired || Boolean(this.#closing)
  }

  /** Rejects with `Unsent` if the session had ended, here or on the server, before the request came. */
  async run<Result>(request: Request<Result>) {
    if (this.#closing) throw new Unsent(this.ending)
    const answer = request(this.#client)
    this.#requests.add(answer)
    try {
      return await answer
    } catch (error) {
      const hasState = this.#transport.sessionId || this.#transport instanceof SseTransport
      throw hasState && isSessionUnknown(error) ? new Unsent(error) : error
    } finally {
      this.#requests.delete(answer)
    }
  }

  /** Closes once the requests under way have ended, so that none loses its answer for another's sake. */
  retire() {
    this.#isRetired = true
    void Promise.allSettled(this.#requests).then(() => this.close())
  }

  close() {
    this.#closing ??= this.#close().finally(this.#gone.resolve)
    return this.#closing
  }

  /** From 2026, changes come on a stream of their own, and a session that has lost it is replaced. */
  async #watchSubscription() {
    const subscription = this.#client.autoOpenedSubscription
    if (!subscription) return
    const notBefore = Date.now() + shortestLifeMs
    await subscription.closed
    if (this.isSpent) return
    this.#onnews?.()
    await sleep(Math.max(0, notBefore - Date.now()), undefined, { ref: false })
    this.retire()
    this.#onnews?.()
  }

  async #close() {
    const transport = this.#transport
    this.#client.onclose = this.#client.onerror = undefined
    if (transport instanceof HttpTransport) {
      // A courtesy: the server would keep the session until it expires.
      await unlessAborted(transport.terminateSession(), AbortSignal.timeout(1_000)).catch(() => {})
    }
    await transport.close()
  }
}
