import { hash } from 'node:crypto'
import type { IncomingMessage } from 'node:http'
import ipaddr from 'ipaddr.js'
import type { Logger } from 'pino'
import proxyAddr from 'proxy-addr'
import { Refusal } from '../commands/refusal.ts'
import type { Limits } from '../config/limits.ts'

/** A request counts once more for each of these in its body. */
const bytesPerRequest = 10_000

/** Where requests come from, and how much of this node each address is taking. */
export class Addresses {
  readonly #isTrusted: (address: string, hop: number) => boolean
  readonly #streams = new Map<string, number>()
  #requests = { minute: 0, counts: new Map<string, number>() }
  #warnOnce?: () => void

  /** Throws if one of `proxies` is not an address, a range, or the name of one. */
  constructor(proxies: string[], log: Logger) {
    this.#isTrusted = proxyAddr.compile(proxies)
    if (proxies.length > 0) return
    this.#warnOnce = () =>
      log.warn(
        'X-Forwarded-For is ignored. Behind a proxy, name it with --trust-proxy, or all visitors share its limits',
      )
  }

  /** Counts a request, and returns a digest of its sender's address. */
  admit(request: IncomingMessage, limits: Limits) {
    if (request.headers['x-forwarded-for']) {
      this.#warnOnce?.()
      this.#warnOnce = undefined
    }
    const address = hash('sha256', networkOf(proxyAddr(request, this.#isTrusted)), 'base64url').slice(0, 16)
    const minute = Math.floor(Date.now() / 60_000)
    if (minute !== this.#requests.minute) this.#requests = { minute, counts: new Map() }

    const { counts } = this.#requests
    const count = counts.get(address) ?? 0
    if (count >= limits.addressRequestsPerMinute) throw Refusal.overLimit('addressRequestsPerMinute')
    const bytes = request.headers['transfer-encoding'] ? 1_000_000 : Number(request.headers['content-length'] ?? 0)
    counts.set(address, count + 1 + Math.floor(bytes / bytesPerRequest))
    return address
  }

  /** Returns how to give the place back. */
  holdStream(address: string, limits: Limits) {
    const change = (by: number) => {
      const count = (this.#streams.get(address) ?? 0) + by
      if (count > 0) this.#streams.set(address, count)
      else this.#streams.delete(address)
    }
    if ((this.#streams.get(address) ?? 0) >= limits.addressStreams) throw Refusal.overLimit('addressStreams')
    change(1)
    return () => change(-1)
  }
}

/** One IPv6 subscriber has a whole /64 to choose from. Some proxies add the port. */
function networkOf(given = '') {
  const address = given.replace(/^\[(.*)\](:\d+)?$|^([\d.]+):\d+$/, '$1$3')
  if (!ipaddr.isValid(address)) return 'unknown'
  return ipaddr.process(address).toByteArray().slice(0, 8).join('.')
}
