import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import { ConfigFaults } from '../config/faults.ts'
import { OwnerError } from '../config/file.ts'
import type { Store } from '../store/store.ts'
import { digestOf, latestNumber, noteUptake, type Published, pollMs, readVersion, storeVersion } from './archive.ts'
import { type Assembly, assemble, type Parts } from './assemble.ts'
import type { Portal } from './portal.ts'
import { SourcePool } from './source-pool.ts'

export interface Version extends Assembly {
  number: number
}

/** How long an earlier version keeps its sources open: after a run last asked for it, and after it was replaced. */
const keptMs = { asked: 60_000, replaced: 2_000 }
/** How long a version waits for its new sources to connect, so that no chat goes without their tools. */
const connectingMs = 10_000

/** The configuration through its numbered versions. New runs use the latest that is published, and a run keeps its own. */
export class Versions {
  readonly #store: Store
  readonly #parts: Parts
  readonly #log: Logger
  readonly #pool = new SourcePool()
  readonly #loaded = new Map<number, { version: Version; keptUntil: number }>()
  readonly #closing = new AbortController()
  #current?: Version
  #extraOrigins: string[] = []
  /** The latest number that has been taken up here, or has failed to be. */
  #seen = 0
  #noticed = 0
  #changing: Promise<unknown> = Promise.resolve()
  #polling?: NodeJS.Timeout

  constructor(store: Store, parts: Parts, log: Logger) {
    this.#store = store
    this.#parts = { ...parts, warn: (source, message) => log.warn({ source }, message) }
    this.#log = log
  }

  get current(): Version {
    if (!this.#current) throw new Error('Nothing is published')
    return this.#current
  }

  /** The origins that may embed a portal. */
  originsOf(portal: Portal) {
    return [...new Set([...portal.config.origins, ...this.#extraOrigins])]
  }

  /** Lets every portal be embedded there too, for as long as this process runs. */
  alsoAllow(origins: string[]) {
    this.#extraOrigins = origins
  }

  /** Publishes the draft unless it is the one that was last published, so that a restart keeps a rollback. */
  async start(draft: unknown) {
    await this.#takeUp(draft, (latest) => latest.draftDigest)
    this.#polling = setInterval(() => this.catchUp().catch(() => {}), pollMs).unref()
  }

  /** Takes up the latest version, if that is new here. */
  catchUp() {
    return this.#inTurn(() => this.#follow().finally(() => this.#letGo()))
  }

  /** Publishes the draft unless it is in use. */
  publish(draft: unknown) {
    return this.#takeUp(draft, (latest) => digestOf(latest.document))
  }

  /** Undefined until it is loaded, and again once it has let its sources go. */
  loaded(number: number) {
    return this.#keep(number, keptMs.asked)
  }

  /** The current one stands in for a version that no longer works here, as when a variable that it names has gone. */
  load(number: number) {
    return this.#inTurn(async () => {
      if (this.#loaded.has(number)) return
      const assembly = await this.#assembleStored(number).catch(() => this.current)
      await this.#connected(assembly)
      this.#loaded.set(number, { version: { ...assembly, number }, keptUntil: Date.now() + keptMs.asked })
    })
  }

  async close() {
    clearInterval(this.#polling)
    this.#closing.abort()
    await this.#changing
    await this.#pool.close()
  }

  #takeUp(draft: unknown, digestToMatch: (latest: Published) => string) {
    return this.#inTurn(async () => {
      const assembly = await assemble(draft, this.#parts, this.#pool)
      if (this.#current) await this.#connected(assembly)
      const draftDigest = digestOf(draft)
      let latest = await readVersion(this.#store)
      // Nodes that start together race for the next number, and most often with the same draft.
      while (!latest?.document || digestToMatch(latest) !== draftDigest) {
        const number = (latest?.number ?? 0) + 1
        await storeVersion(this.#store, { number, note: 'by a server, from its file', document: draft, draftDigest })
        latest = await readVersion(this.#store, number)
      }
      const { number, document } = latest
      this.#adopt(number, digestOf(document) === draftDigest ? assembly : await this.#assembleStored(number))
      await noteUptake(this.#store, number, { noticed: 1, used: 1, refusal: null })
    })
  }

  async #follow() {
    const number = await latestNumber(this.#store)
    if (number <= this.#seen) return
    if (number > this.#noticed) await noteUptake(this.#store, number, { noticed: 1 })
    this.#noticed = number
    const loaded = await this.#assembleStored(number).catch((error: unknown) => {
      if (error instanceof OwnerError) return error
      throw error
    })
    if (loaded instanceof OwnerError) {
      this.#seen = number
      this.#log.error({ cause: loaded.message }, `This server keeps version ${this.current.number}`)
      return noteUptake(this.#store, number, { refusal: loaded.message })
    }
    await this.#connected(loaded)
    this.#adopt(number, loaded)
    this.#log.info({ version: number }, 'A new version of the configuration is in use')
    await noteUptake(this.#store, number, { used: 1 })
  }

  /** Anything but an OwnerError comes from the database. */
  async #assembleStored(number: number) {
    const document = (await readVersion(this.#store, number))?.document
    if (!document) throw new OwnerError(`Version ${number} was stored under another PAGEHAND_SECRET.`)
    return assemble(document, this.#parts, this.#pool).catch((error: Error) => {
      if (!(error instanceof ConfigFaults)) this.#log.error({ err: error }, 'A version broke as it loaded')
      const why = error instanceof ConfigFaults ? error.message : 'See its log.'
      throw new OwnerError(`Version ${number} does not work on the server.\n${why}`)
    })
  }

  async #connected({ sources }: Assembly) {
    const patience = sleep(connectingMs, undefined, { signal: this.#closing.signal, ref: false }).catch(() => {})
    await Promise.race([Promise.all([...sources.values()].map(({ tried }) => tried)), patience])
  }

  #adopt(number: number, assembly: Assembly) {
    if (this.#current) this.#keep(this.#current.number, keptMs.replaced)
    this.#current = { ...assembly, number }
    this.#seen = number
    this.#loaded.set(number, { version: this.#current, keptUntil: 0 })
  }

  #keep(number: number, ms: number) {
    const held = this.#loaded.get(number)
    if (held) held.keptUntil = Math.max(held.keptUntil, Date.now() + ms)
    return held?.version
  }

  /** Closes the sources that no loaded version has, such as those that a faulty one opened. */
  #letGo() {
    for (const [number, { version, keptUntil }] of this.#loaded) {
      if (version !== this.#current && keptUntil < Date.now()) this.#loaded.delete(number)
    }
    this.#pool.keepOnly(new Set([...this.#loaded.values()].flatMap(({ version }) => [...version.sources.values()])))
  }

  #inTurn(change: () => Promise<void>) {
    const changed = this.#changing.then(change)
    this.#changing = changed.catch(() => {})
    return changed
  }
}
