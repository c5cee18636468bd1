import type { JsonObject } from '../../protocol/chat.ts'
import { ConfigFaults, type Fault } from '../config/faults.ts'
import { resolveConfig } from '../config/resolve.ts'
import type { AgentConfig, ProjectConfig } from '../config/schema.ts'
import { openModel } from '../models/model.ts'
import type { Capability, Source, SourceKind } from '../tools/tool.ts'
import { schemaProblem } from '../tools/validation.ts'
import { Binder, type Scope } from './binder.ts'
import { identityVerifier } from './identity.ts'
import type { Agent, Portal, Project } from './portal.ts'
import type { SourcePool } from './source-pool.ts'

/** What a configuration is made real with. */
export interface Parts {
  sourceKinds: Record<string, SourceKind>
  capabilitiesOf(agent: AgentConfig): Capability[]
  /** Asked for each version, so that one can use a variable that is new in `.env`. */
  environment(): Promise<NodeJS.ProcessEnv>
  folder: string
  /** Waits for the first try at each source, so that what it offers can be checked too. */
  awaitSources?: boolean
  warn?(source: string, message: string): void
}

export interface Assembly {
  projects: Map<string, Project>
  /** Of all projects, since a script tag names only its portal. */
  portals: Map<string, Portal>
  /** Those that are bound, by their place in the configuration. */
  sources: Map<string, Source>
}

/** Turns a configuration into projects and portals with their agents and sources: for `check`, `publish` and runs alike. */
export async function assemble(document: unknown, parts: Parts, pool: SourcePool): Promise<Assembly> {
  const schemas = Object.values(parts.sourceKinds).map(({ schema }) => schema)
  const config = resolveConfig(document, await parts.environment(), schemas)
  const binder = new Binder(config, parts, pool)
  const [projects, portals, faults]: [Assembly['projects'], Assembly['portals'], Fault[]] = [new Map(), new Map(), []]

  for (const [key, projectConfig] of Object.entries({ default: config, ...config.projects })) {
    const path = key === 'default' ? [] : ['projects', key]
    const fault = (message: string, ...at: Fault['path']) => faults.push({ path: [...path, ...at], message })
    const project = await assembleProject(key, { project: projectConfig, path }, binder, parts)
    const token = project.api?.config.token
    if (token && [...projects.values()].some(({ api }) => api?.config.token === token)) {
      fault('Another project has this token. Give each its own.', 'api', 'token')
    }
    projects.set(key, project)

    for (const [key, config] of Object.entries(projectConfig.portals)) {
      const taken = portals.get(key)?.project.key
      if (taken) fault(`The project "${taken}" has a portal of this key too. Rename one.`, 'portals', key)
      for (const [name, { inputSchema }] of Object.entries(config.pageTools)) {
        const problem = inputSchema && schemaProblem(inputSchema as JsonObject)
        if (problem) fault(`Mend this JSON Schema: ${problem}.`, 'portals', key, 'pageTools', name, 'inputSchema')
      }
      const agent = project.agents.get(config.agent) as Agent
      portals.set(key, { key, config, project, agent, verify: identityVerifier(key, config.identity) })
    }
  }

  faults.push(...(await binder.faults()))
  if (faults.length > 0) throw new ConfigFaults(faults)
  return { projects, portals, sources: binder.sources }
}

async function assembleProject(
  key: string,
  scope: Scope & { project: ProjectConfig },
  binder: Binder,
  parts: Parts,
): Promise<Project> {
  const { project: config, path } = scope
  const agents = new Map<string, Agent>()
  for (const [key, agent] of Object.entries(config.agents)) {
    const model = await openModel(agent.model)
    const sources = await binder.bind(agent.tools, scope, [...path, 'agents', key, 'tools'])
    const toolRoom = agent.model.tools ? model.room / 2 : 0
    agents.set(key, { key, config: agent, model, toolRoom, sources, capabilities: parts.capabilitiesOf(agent) })
  }
  const api = config.api && {
    config: config.api,
    sources: await binder.bind(config.api.tools, scope, [...path, 'api', 'tools']),
    capabilities: [],
    toolRoom: 0,
  }
  return { key, config, agents, api }
}
