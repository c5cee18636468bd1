import type { JsonObject } from '../../protocol/chat.ts'
import { own } from '../../protocol/settings.ts'
import { ConfigFaults, type Fault, suggest } from '../config/faults.ts'
import { type Resolved, resolveConfig } from '../config/resolve.ts'
import type { AgentConfig, Config, PortalConfig, SourceConfig } from '../config/schema.ts'
import { type Model, openModel } from '../models/model.ts'
import type { Capability, Source, SourceKind } from '../tools/tool.ts'
import type { Equipment } from '../tools/toolbox.ts'
import { schemaProblem } from '../tools/validation.ts'
import { type Identity, identityVerifier } from './identity.ts'

export interface Agent extends Equipment {
  key: string
  config: AgentConfig
  model: Model
}

export interface Portal {
  key: string
  config: PortalConfig
  agent: Agent
  /** Every agent, since a chat can be handed on. */
  agents: Map<string, Agent>
  verify(jwt: string): Promise<Identity>
}

/** The portal with the agent that the chat has been handed to, if that one still exists. */
export function portalFor({ agent: key }: { agent?: string }, portal: Portal): Portal {
  const agent = key && portal.agents.get(key)
  return agent ? { ...portal, agent } : portal
}

export type Portals = Map<string, Portal>

/** What a configuration is made real with. */
export interface Parts {
  sourceKinds: Record<string, SourceKind>
  capabilitiesOf(agent: AgentConfig): Capability[]
  env: NodeJS.ProcessEnv
  folder: string
  /** Waits for the first try at each source, so that what it offers can be checked too. */
  awaitSources?: boolean
}

export type Warn = (source: string, message: string) => void

/** Turns configurations into portals with their agents and sources. `check` and the server both use it. */
export class Assembler {
  /** By configuration, so that a source which a new version leaves as it is keeps its connections. */
  readonly #sources = new Map<string, Source>()
  readonly #retired = new Set<Source>()
  readonly #warn?: Warn
  #assemblies = 0

  constructor(warn?: Warn) {
    this.#warn = warn
  }

  async assemble(document: unknown, parts: Parts): Promise<Portals> {
    this.#assemblies++
    const schemas = Object.values(parts.sourceKinds).map(({ schema }) => schema)
    const config = resolveConfig(document, parts.env, schemas)
    const unsaid = unsaidOnlyFaults(config, parts)
    if (unsaid.length > 0) throw new ConfigFaults(unsaid)
    const agents = new Map<string, Agent>()
    for (const [key, agent] of Object.entries(config.agents))
      agents.set(key, await this.#agent(key, agent, config, parts))

    if (parts.awaitSources) await Promise.all([...this.#sources.values()].map(({ tried }) => tried))
    const faults = [
      ...[...agents.values()].flatMap((agent) => bindingFaults(agent, parts.awaitSources)),
      ...declarationFaults(config),
    ]
    if (faults.length > 0) throw new ConfigFaults(faults)
    const portals = Object.entries(config.portals)
    return new Map(
      portals.map(([key, config]) => [
        key,
        {
          key,
          config,
          agent: agents.get(config.agent) as Agent,
          agents,
          verify: identityVerifier(key, config.identity),
        },
      ]),
    )
  }

  /** Closes the sources that these portals do not use, once calls that have begun have had time to end. */
  keepOnly(portals: Portals) {
    const used = new Set(
      [...portals.values()]
        .flatMap(({ agents }) => [...agents.values()])
        .flatMap(({ sources }) => sources.map(({ source }) => source)),
    )
    for (const [identity, source] of this.#sources) {
      if (used.has(source)) continue
      this.#sources.delete(identity)
      this.#retired.add(source)
      setTimeout(() => this.#retired.delete(source) && source.close?.().catch(() => {}), 60_000).unref()
    }
  }

  async close() {
    await Promise.allSettled([...this.#sources.values(), ...this.#retired].map((source) => source.close?.()))
    this.#retired.clear()
  }

  async #agent(key: string, config: AgentConfig, { sources, secrets }: Resolved, parts: Parts): Promise<Agent> {
    const model = await openModel(config.model)
    const bound: Agent['sources'] = []
    for (const binding of config.tools) {
      const source = sources[binding.source]
      if (source?.enabled)
        bound.push({ binding, config: source, source: await this.#source(binding.source, source, secrets, parts) })
    }
    const toolRoom = config.model.tools ? model.room / 2 : 0
    return { key, config, model, toolRoom, sources: bound, capabilities: parts.capabilitiesOf(config) }
  }

  async #source(key: string, config: SourceConfig, all: Resolved['secrets'], { sourceKinds, folder }: Parts) {
    const secrets = all.flatMap(([source, value]) => (source === key ? value : []))
    const kind = sourceKinds[config.type] as SourceKind
    const identity = JSON.stringify([key, config, kind.readsFiles && this.#assemblies])
    try {
      const source =
        this.#sources.get(identity) ??
        (await kind.open(config, { key, folder, secrets, warn: (message) => this.#warn?.(key, message) }))
      this.#sources.set(identity, source)
      return source
    } catch (error) {
      if (!(error instanceof ConfigFaults)) throw error
      throw new ConfigFaults(error.faults.map((fault) => ({ ...fault, path: ['sources', key, ...fault.path] })))
    }
  }
}

function unsaidOnlyFaults({ agents, sources }: Config, { sourceKinds }: Parts): Fault[] {
  return Object.entries(agents).flatMap(([key, { tools }]) =>
    tools.flatMap(({ source, only }, index) => {
      if (only || !sourceKinds[sources[source]?.type ?? '']?.needsOnly) return []
      const message = `Say which tools of "${source}" visitors may use: add "only: [name, …]", or "only: all".`
      return { path: ['agents', key, 'tools', index], message }
    }),
  )
}

function bindingFaults({ key, config, sources }: Agent, hasWaited = false): Fault[] {
  return sources.flatMap(({ binding, source, config: { tools = {} } }) => {
    // A server's tools can come and go, which must not keep the whole configuration from starting.
    if (!Array.isArray(binding.only) || source.unreachable || (source.tried && !hasWaited)) return []
    const names = source.tools.map(({ name }) => name)
    return binding.only.flatMap((name, index) => {
      if (names.includes(name) || own(tools, name)?.enabled === false) return []
      const why = source.notes?.find((note) => note.includes(name)) ?? suggest(name, names)
      const path = ['agents', key, 'tools', config.tools.indexOf(binding), 'only', index]
      return { path, message: `"${binding.source}" has no tool "${name}". ${why}` }
    })
  })
}

function declarationFaults({ portals }: Config): Fault[] {
  return Object.entries(portals).flatMap(([key, { pageTools }]) =>
    Object.entries(pageTools).flatMap(([name, { inputSchema }]) => {
      const problem = inputSchema && schemaProblem(inputSchema as JsonObject)
      const path = ['portals', key, 'pageTools', name, 'inputSchema']
      return problem ? { path, message: `Mend this JSON Schema: ${problem}.` } : []
    }),
  )
}
