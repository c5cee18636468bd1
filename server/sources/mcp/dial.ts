import { resolve } from 'node:path'
import { ProtocolError } from '@modelcontextprotocol/client'
import { CommandTransport } from './command.ts'
import type { McpConfig } from './config.ts'
import { statusOf } from './failures.ts'
import { HttpTransport, SseTransport } from './remote.ts'
import { Session, type Way } from './session.ts'

/** Opens sessions with one server, in whichever way it speaks, and ends them all in the end. */
export class Dialer {
  readonly #config: McpConfig
  readonly #ways: Way[]
  readonly #sessions = new Set<Session>()
  #known?: Way
  #closed = false

  constructor(config: McpConfig, folder: string) {
    this.#config = config
    this.#ways = waysTo(config, folder)
  }

  /** Every request of the session has these headers. */
  async dial(headers: Record<string, string>, onnews?: () => void) {
    const deadline = AbortSignal.timeout(this.#config.connectSeconds * 1000)
    const failures: unknown[] = []
    for (const way of new Set([this.#known ?? [], this.#ways].flat())) {
      if (this.#closed) break
      const session = new Session(way, headers, onnews)
      this.#sessions.add(session)
      void session.gone.then(() => this.#sessions.delete(session))
      try {
        await session.open(deadline)
        this.#known = way
        return session
      } catch (error) {
        failures.push(error)
        if (!isWrongWay(error)) break
      }
    }
    throw failures.find((error) => !isWrongWay(error)) ?? failures[0]
  }

  async close() {
    this.#closed = true
    await Promise.all([...this.#sessions].map((session) => session.close()))
  }
}

const isWrongWay = (error: unknown) => error instanceof ProtocolError || [400, 404, 405].includes(statusOf(error) ?? 0)

function waysTo(config: McpConfig, folder: string): Way[] {
  const { url, auth, transport, command = '', args = [], env = {}, cwd = '.' } = config
  if (!url) {
    const start = () => new CommandTransport({ command, args, env, cwd: resolve(folder, cwd) })
    // The old handshake first: some commands exit or fall silent at the new one's probe, while a new one refuses aloud.
    return [
      { transport: start, versions: 'legacy' },
      { transport: start, versions: 'auto' },
    ]
  }
  const ways: Record<'http' | 'sse', Way> = {
    http: { transport: (headers) => new HttpTransport({ url, auth, headers }), versions: 'auto' },
    sse: { transport: (headers) => new SseTransport({ url, auth, headers }), versions: 'legacy' },
  }
  return transport ? [ways[transport]] : [ways.http, ways.sse]
}
