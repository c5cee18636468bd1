import type { Source } from '../tools/tool.ts'

/** How long a source that is no longer used stays open, for the calls that have begun. */
const graceMs = 60_000

/** The open sources. One that a new version leaves as it is keeps its connections. */
export class SourcePool {
  readonly #open = new Map<unknown, Source>()
  readonly #retired = new Set<Source>()

  async get(identity: unknown, open: () => Source | Promise<Source>) {
    const source = this.#open.get(identity) ?? (await open())
    this.#open.set(identity, source)
    return source
  }

  keepOnly(used: Set<Source>) {
    for (const [identity, source] of this.#open) {
      if (used.has(source)) continue
      this.#open.delete(identity)
      this.#retired.add(source)
      setTimeout(() => this.#retired.delete(source) && source.close?.().catch(() => {}), graceMs).unref()
    }
  }

  async close() {
    await Promise.allSettled([...this.#open.values(), ...this.#retired].map((source) => source.close?.()))
    this.#retired.clear()
  }
}
