import { isDeepStrictEqual } from 'node:util'
import type { Client, Tool as McpTool } from '@modelcontextprotocol/client'
import type { JsonObject } from '../../../protocol/chat.ts'
import { redactor } from '../../privacy/redact.ts'
import type { CallContext, Source, SourceSurroundings, ToolDefinition } from '../../tools/tool.ts'
import { catalogue, type Target } from './catalogue.ts'
import { sharedHeaders, visitorHeaders } from './claims.ts'
import type { McpConfig } from './config.ts'
import { Dialer } from './dial.ts'
import { callFailure, diagnose, type Redact, Unsent } from './failures.ts'
import { withFixed } from './fixed-arguments.ts'
import { Link } from './link.ts'
import { type Listing, listTools } from './listing.ts'
import { wordResult } from './result.ts'
import { secretsInHeaders, secretsOf } from './secrets.ts'
import type { Request } from './session.ts'
import { unlessAborted } from './waiting.ts'

/** One MCP server, as it was last seen. Only a call ever waits for it. */
export class McpSource implements Source {
  /** Kept while the server is down, so that the panel can show what is missing. */
  tools: ToolDefinition[] = []
  unreachable = true
  notes: string[] = []
  readonly #config: McpConfig
  readonly #warn: SourceSurroundings['warn']
  readonly #secrets: string[]
  readonly #redact: Redact
  readonly #dialer: Dialer
  readonly #link: Link
  readonly #tried = Promise.withResolvers<void>()
  #listing?: Listing

  constructor(config: McpConfig, { folder, warn, secrets = [] }: SourceSurroundings) {
    this.#config = config
    this.#warn = warn
    this.#secrets = [...secretsOf(config), ...secrets]
    this.#redact = redactor(this.#secrets)
    this.#dialer = new Dialer(config, folder)
    this.#link = new Link(this.#dialer, sharedHeaders(config.headers), {
      look: async (client) => this.#found(await listTools(client, config.connectSeconds * 1000)),
      lost: (error) => this.#lost(error),
    })
  }

  get tried() {
    return this.#tried.promise
  }

  async close() {
    this.unreachable = true
    this.#tried.resolve()
    this.#link.close()
    await this.#dialer.close()
  }

  #found(listing: Listing) {
    if (isDeepStrictEqual(listing, this.#listing)) return
    const { offers, notes } = catalogue(listing, this.#config, this.#redact)
    this.tools = offers.map(({ target, ...tool }) => ({
      ...tool,
      runs: { in: 'server', run: (input, context) => this.#call(target, input, context) },
    }))
    if (this.unreachable && this.notes.length > 0) this.#warn('The MCP server can be reached again.')
    this.#report(listing, notes)
  }

  #lost(error: unknown) {
    this.#report(undefined, [`The MCP server cannot be reached. ${diagnose(error, this.#redact)}`])
  }

  #report(listing: Listing | undefined, notes: string[]) {
    for (const note of notes) if (!this.notes.includes(note)) this.#warn(note)
    this.#listing = listing
    this.unreachable = !listing
    this.notes = notes
    this.#tried.resolve()
  }

  async #call(target: Target, input: JsonObject, { claims, signal: stopped, isRead = target.isRead }: CallContext) {
    const { name, inputSchema, fixed, timeoutSeconds } = target
    const params = { name, arguments: withFixed(input, fixed, inputSchema, claims) }
    const headers = visitorHeaders(claims, this.#config.headers)
    const secrets = secretsInHeaders(headers)
    const redact = secrets.length > 0 ? redactor([...this.#secrets, ...secrets]) : this.#redact

    const timeout = timeoutSeconds * 1000
    const signal = AbortSignal.any([stopped, AbortSignal.timeout(timeout)])
    // Without its outputSchema: the client would report a change as failed, for a result that does not fit it.
    const toolDefinition = { name, inputSchema } as McpTool
    const request = (client: Client) => client.callTool(params, { toolDefinition, signal, timeout })
    const isPersonal = Object.keys(headers).length > 0
    const answer = isPersonal ? this.#runAlone(request, headers, signal) : this.#link.run(request, signal)
    const result = await answer.catch((error) => {
      stopped.throwIfAborted()
      this.#link.check()
      throw callFailure(error, isRead, redact)
    })
    return wordResult(result, redact)
  }

  /** A server may take a session to be one person's, so a call with a visitor's headers has one to itself. */
  async #runAlone<Result>(request: Request<Result>, headers: Record<string, string>, signal: AbortSignal) {
    const dialing = this.#dialer.dial({ ...sharedHeaders(this.#config.headers), ...headers })
    try {
      const session = await unlessAborted(dialing, signal).catch((error) => {
        throw new Unsent(error)
      })
      return await session.run(request)
    } finally {
      dialing.then((session) => session.close()).catch(() => {})
    }
  }
}
