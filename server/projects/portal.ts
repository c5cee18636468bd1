import type { AgentConfig, PortalConfig, ProjectConfig } from '../config/schema.ts'
import type { Model } from '../models/model.ts'
import type { Equipment } from '../tools/toolbox.ts'
import type { Identity } from './identity.ts'

/** One file's agents, sources and portals. Its visitors, chats and usage are its own. */
export interface Project {
  key: string
  config: ProjectConfig
  agents: Map<string, Agent>
  /** The tools that its API token reaches. */
  api?: Equipment & { config: NonNullable<ProjectConfig['api']> }
}

export type ApiProject = Required<Project>
export const hasApi = (project: Project): project is ApiProject => Boolean(project.api)

export interface Agent extends Equipment {
  key: string
  config: AgentConfig
  model: Model
}

export interface Portal {
  key: string
  config: PortalConfig
  project: Project
  agent: Agent
  verify(jwt: string): Promise<Identity>
}

/** The portal with the agent that the chat has been handed to, if that one still exists. */
export function portalFor({ agent: key }: { agent?: string }, portal: Portal): Portal {
  const agent = key && portal.project.agents.get(key)
  return agent ? { ...portal, agent } : portal
}
