import type { Logger } from 'pino'
import { ConfigFaults } from '../config/faults.ts'
import { OwnerError } from '../config/file.ts'
import type { Store } from '../store/store.ts'
import { digestOf, latestNumber, noteUptake, type Published, readVersion, storeVersion } from './archive.ts'
import { type Assembly, assemble, type Parts } from './assemble.ts'
import type { Portal } from './portal.ts'
import { SourcePool } from './source-pool.ts'

export interface Version extends Assembly {
  number: number
}

const pollMs = 250

/** The configuration through its numbered versions. New runs use the latest that is published, and a run keeps its own. */
export class Versions {
  readonly #store: Store
  readonly #parts: Parts
  readonly #log: Logger
  readonly #pool = new SourcePool()
  readonly #loaded = new Map<number, Version>()
  #current?: Version
  #extraOrigins: string[] = []
  /** The latest number that has been taken up here, or has failed to be. */
  #seen = 0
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
    this.#polling = setInterval(() => this.#inTurn(() => this.#follow()).catch(() => {}), pollMs).unref()
  }

  /** Publishes the draft unless it is in use. */
  publish(draft: unknown) {
    return this.#takeUp(draft, (latest) => digestOf(latest.document))
  }

  /** Undefined until it is loaded, and again once a newer version has let its sources go. */
  loaded(number: number) {
    return this.#loaded.get(number)
  }

  /** The current one stands in for a version that no longer works here, as when a variable that it names has gone. */
  load(number: number) {
    return this.#inTurn(async () => {
      if (this.#loaded.has(number)) return
      const assembly = await this.#assembleStored(number).catch(() => this.current)
      this.#loaded.set(number, { ...assembly, number })
    })
  }

  async close() {
    clearInterval(this.#polling)
    await this.#changing
    await this.#pool.close()
  }

  #takeUp(draft: unknown, digestToMatch: (latest: Published) => string) {
    return this.#inTurn(async () => {
      const assembly = await assemble(draft, this.#parts, this.#pool)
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
      await noteUptake(this.#store, number, { uptake: 'used', refusal: null })
    })
  }

  async #follow() {
    const number = await latestNumber(this.#store)
    if (number <= this.#seen) return
    await noteUptake(this.#store, number, { uptake: 'loading' })
    const loaded = await this.#assembleStored(number).catch((error: unknown) => {
      if (error instanceof OwnerError) return error
      throw error
    })
    if (loaded instanceof OwnerError) {
      this.#seen = number
      this.#log.error({ cause: loaded.message }, `This server keeps version ${this.current.number}`)
      return noteUptake(this.#store, number, { refusal: loaded.message })
    }
    this.#adopt(number, loaded)
    this.#log.info({ version: number }, 'A new version of the configuration is in use')
    await noteUptake(this.#store, number, { uptake: 'used' })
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

  #adopt(number: number, assembly: Assembly) {
    this.#current = { ...assembly, number }
    this.#seen = number
    this.#pool.keepOnly(new Set(assembly.sources.values()))
    this.#loaded.clear()
    this.#loaded.set(number, this.#current)
  }

  #inTurn(change: () => Promise<void>) {
    const changed = this.#changing.then(change)
    this.#changing = changed.catch(() => {})
    return changed
  }
}
