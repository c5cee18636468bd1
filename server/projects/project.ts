import type { Store } from '../store/store.ts'
import { Assembler, type Parts, type Portal, type Portals, type Warn } from './assemble.ts'

export interface Version {
  number: number
  portals: Portals
}

/** One configuration through its numbered versions. New runs use the current one, and a run keeps its own. */
export class Project {
  readonly key: string
  readonly #store: Store
  readonly #assembler: Assembler
  readonly #versions = new Map<number, Version>()
  #extraOrigins: string[] = []
  #current?: { version: Version; parts: Parts }

  constructor(key: string, store: Store, warn: Warn) {
    this.#assembler = new Assembler(warn)
    this.key = key
    this.#store = store
  }

  get current(): Version {
    if (!this.#current) throw new Error(`Nothing is published in ${this.key}`)
    return this.#current.version
  }

  /** The origins that may embed a portal. */
  originsOf(portal: Portal) {
    return [...new Set([...portal.config.origins, ...this.#extraOrigins])]
  }

  /** Lets every portal be embedded there too, for as long as this process runs. */
  alsoAllow(origins: string[]) {
    this.#extraOrigins = origins
  }

  /** Checks a document and makes it current, as a new version if it differs from the last. */
  async publish(document: unknown, parts: Parts) {
    const portals = await this.#assembler.assemble(document, parts)
    const { db, seal } = this.#store
    const text = JSON.stringify(document)
    let last = await this.#stored()
    // Nodes that start together race for the next number, and most often with the same text.
    while (last?.text !== text) {
      const version = (last?.version ?? 0) + 1
      const row = { project: this.key, version, sealed: await seal.close(text), created_at: Date.now() }
      await db
        .insertInto('config_versions')
        .values(row)
        .onConflict((conflict) => conflict.doNothing())
        .execute()
      last = await this.#stored(version)
    }
    const number = last.version
    this.#current = { version: { number, portals }, parts }
    this.#assembler.keepOnly(portals)
    this.#versions.clear()
    this.#versions.set(number, this.current)
  }

  /** The current one stands in for a version that no longer works here, as when a variable that it names has gone. */
  async version(number: number): Promise<Version> {
    const known = this.#versions.get(number)
    if (known) return known
    const text = (await this.#stored(number))?.text
    const parts = this.#current?.parts
    const portals = text && parts && (await this.#assembler.assemble(JSON.parse(text), parts).catch(() => undefined))
    const version = { number, portals: portals || this.current.portals }
    this.#versions.set(number, version)
    return version
  }

  close() {
    return this.#assembler.close()
  }

  /** That version, or the last. Its text is missing if it was sealed with another key. */
  async #stored(number?: number) {
    const all = this.#store.db.selectFrom('config_versions').selectAll().where('project', '=', this.key)
    const query = number === undefined ? all.orderBy('version', 'desc').limit(1) : all.where('version', '=', number)
    const row = await query.executeTakeFirst()
    return row && { version: row.version, text: await this.#store.seal.open(row.sealed).catch(() => undefined) }
  }
}
