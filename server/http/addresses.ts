import type { HttpBindings } from '@hono/node-server'
import ipaddr from 'ipaddr.js'
import type { Logger } from 'pino'
import proxyAddr from 'proxy-addr'
import { limits as sizes } from '../../protocol/limits.ts'
import { Refusal } from '../commands/refusal.ts'
import type { Limits } from '../config/limits.ts'
import type { Seal } from '../store/seal.ts'

/** A request counts once more for each of these in its body. */
const bytesPerRequest = 10_000

/** Where requests come from, and how much of this node each address is taking. */
export class Addresses {
  readonly #isTrusted: (address: string, hop: number) => boolean
  readonly #digest: Seal['digest']
  readonly #open = new Map<string, number>()
  #requests = { minute: 0, counts: new Map<string, number>() }
  #warnOnce?: () => void

  /** Throws if one of `proxies` is not an address, a range, or the name of one. */
  constructor(proxies: string[], { digest }: Seal, log: Logger) {
    this.#digest = digest
    this.#isTrusted = proxyAddr.compile(proxies)
    if (proxies.length > 0) return
    this.#warnOnce = () =>
      log.warn(
        'X-Forwarded-For is ignored. Behind a proxy, name it with --trust-proxy, or all visitors share its limits',
      )
  }

  /** Counts a request, also as open until its answer has been taken, and returns a digest of its sender's address. */
  admit({ incoming: request, outgoing }: HttpBindings, limits: Limits, isStream: boolean) {
    if (request.headers['x-forwarded-for']) {
      this.#warnOnce?.()
      this.#warnOnce = undefined
    }
    const address = this.#digest(networkOf(proxyAddr(request, this.#isTrusted)))
    const minute = Math.floor(Date.now() / 60_000)
    if (minute !== this.#requests.minute) this.#requests = { minute, counts: new Map() }

    const { counts } = this.#requests
    const count = counts.get(address) ?? 0
    if (count >= limits.addressRequestsPerMinute) throw Refusal.overLimit('addressRequestsPerMinute')
    const bytes = request.headers['transfer-encoding'] ? sizes.command : Number(request.headers['content-length'] ?? 0)
    counts.set(address, count + 1 + Math.floor(bytes / bytesPerRequest))

    // With all of its streams open, an address can still send commands.
    if ((this.#open.get(address) ?? 0) >= limits.addressStreams + (isStream ? 0 : 100))
      throw Refusal.overLimit('addressStreams')
    if (!outgoing.closed) {
      this.#countOpen(address, 1)
      outgoing.once('close', () => this.#countOpen(address, -1))
    }
    return address
  }

  #countOpen(address: string, change: number) {
    const count = (this.#open.get(address) ?? 0) + change
    if (count > 0) this.#open.set(address, count)
    else this.#open.delete(address)
  }
}

/** One IPv6 subscriber has a whole /64 to choose from. Some proxies add the port. */
function networkOf(given = '') {
  const address = given.replace(/^\[(.*)\](:\d+)?$|^([\d.]+):\d+$/, '$1$3')
  if (!ipaddr.isValid(address)) return 'unknown'
  return ipaddr.process(address).toByteArray().slice(0, 8).join('.')
}
