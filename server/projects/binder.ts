import { dirname, resolve } from 'node:path'
import { own } from '../../protocol/settings.ts'
import { ConfigFaults, type Fault, suggest } from '../config/faults.ts'
import type { Resolved } from '../config/resolve.ts'
import type { Binding, ProjectConfig } from '../config/schema.ts'
import type { BoundSource, Source, SourceKind } from '../tools/tool.ts'
import type { Parts } from './assemble.ts'
import type { SourcePool } from './source-pool.ts'

type Path = Fault['path']

/** Where a binding is written: in which project, and at which key of the whole configuration. */
export interface Scope {
  project?: ProjectConfig & { file?: string }
  path: Path
}

/** Finds and opens the sources that one configuration binds. */
export class Binder {
  readonly sources = new Map<string, Source>()
  readonly #config: Resolved
  readonly #parts: Parts
  readonly #pool: SourcePool
  readonly #bound: [BoundSource, Path][] = []

  constructor(config: Resolved, parts: Parts, pool: SourcePool) {
    this.#config = config
    this.#parts = parts
    this.#pool = pool
  }

  /** The enabled sources of a list of bindings that stands at `path`. */
  async bind(bindings: Binding[], scope: Scope, path: Path, isMember = false) {
    const bound: BoundSource[] = []
    for (const [index, binding] of bindings.entries()) {
      const fault = (message: string, ...at: Path) =>
        new ConfigFaults([{ path: [...path, index, ...at], message }], true)
      const key = binding.source
      const found = this.#find(key, scope)
      if (!found) {
        const known = Object.keys({ ...scope.project?.sources, ...this.#config.sharedSources })
        throw fault(
          `There is no source "${key}". ${known.length > 0 ? suggest(key, known) : 'Add it under "sources".'}`,
          'source',
        )
      }
      const kind = this.#parts.sourceKinds[found.config.type] as SourceKind
      if (bindings.findIndex((other) => other.source === key) < index)
        throw fault(`"${key}" is bound twice. Keep one binding.`, 'source')
      if (isMember && kind.hasMembers)
        throw fault(`"${key}" is made of others itself. List those here instead.`, 'source')
      if (kind.needsOnly && !binding.only)
        throw fault(`Say which tools of "${key}" may be used: add "only: [name, …]", or "only: all".`)
      if (!found.config.enabled) continue
      bound.push({ binding, config: found.config, source: await this.#open(key, found, kind) })
      this.#bound.push([bound.at(-1) as BoundSource, [...path, index]])
    }
    return bound
  }

  /** Names under `only` that their source does not have. A server's tools come and go, and stop no start. */
  async faults(): Promise<Fault[]> {
    const { awaitSources } = this.#parts
    if (awaitSources) await Promise.all([...this.sources.values()].map(({ tried }) => tried))
    return this.#bound.flatMap(([{ binding, source, config }, path]) => {
      if (!Array.isArray(binding.only) || source.unreachable || (source.tried && !awaitSources)) return []
      const names = new Set(source.tools.map(({ name }) => name))
      return binding.only.flatMap((name, index) => {
        if (names.has(name) || own(config.tools ?? {}, name)?.enabled === false) return []
        const why = source.notes?.find((note) => note.includes(name)) ?? suggest(name, [...names])
        return { path: [...path, 'only', index], message: `"${binding.source}" has no tool "${name}". ${why}` }
      })
    })
  }

  /** The one lookup of a source's key: in the project, and then among the shared sources. */
  #find(key: string, scope: Scope) {
    const inProject = own(scope.project?.sources ?? {}, key)
    if (inProject) return { config: inProject, scope, path: [...scope.path, 'sources', key] }
    const shared = own(this.#config.sharedSources, key)
    return shared && { config: shared, scope: { path: [] } as Scope, path: ['sharedSources', key] }
  }

  async #open(
    key: string,
    { config, scope, path }: { config: BoundSource['config']; scope: Scope; path: Path },
    kind: SourceKind,
  ) {
    const place = path.join('.')
    const folder = resolve(this.#parts.folder, dirname(scope.project?.file ?? ''))
    const open = () =>
      kind.open(config, {
        key,
        folder,
        secrets: this.#config.secrets.flatMap(([at, value]) => (at.startsWith(`${place}.`) ? value : [])),
        warn: (message) => this.#parts.warn?.(place, message),
        bind: (bindings, at) => this.bind(bindings, scope, [...path, at], true),
      })
    // With its place in it, so that two projects never share a connection, however alike their sources are.
    const identity = kind.readsFiles || kind.hasMembers ? Symbol(place) : JSON.stringify([place, folder, config])
    try {
      const source = this.sources.get(place) ?? (await this.#pool.get(identity, open))
      this.sources.set(place, source)
      return source
    } catch (error) {
      if (!(error instanceof ConfigFaults) || error.isPlaced) throw error
      throw new ConfigFaults(
        error.faults.map((fault) => ({ ...fault, path: [...path, ...fault.path] })),
        true,
      )
    }
  }
}
