import type { JsonObject } from '../../protocol/chat.ts'
import { decide } from '../../protocol/policy.ts'
import type { Settings } from '../../protocol/settings.ts'
import type { ApiProject } from '../projects/portal.ts'
import { reusing } from '../projects/reuse.ts'
import type { Tool } from '../tools/tool.ts'
import { type Group, Toolbox } from '../tools/toolbox.ts'

/** Whoever holds a project's API token, and what they vouch for. */
export interface Client {
  project: ApiProject
  /** The signed-in visitor that they act for. */
  claims?: JsonObject & { id: string }
  /** Who has approved the calls that would ask. */
  approvedBy?: string
}

const settingsOf = ({ api }: ApiProject): Settings => ({
  mode: api.config.mode,
  execution: 'server',
  ticks: {},
  allowed: [],
})

/** There are no ticks here: every bound tool is on. */
export const decisionOn = (tool: Tool, { project }: Client) => decide({ ...tool, startsOn: true }, settingsOf(project))

/** Kept between requests, or each call would cost as much as the project has tools. */
const offers = new WeakMap<ApiProject, Record<'signedIn' | 'anonymous', () => Group[]>>()

/** The sources that a client can reach, with their tools. */
export function groupsOf({ project, claims }: Client) {
  const offer = offers.get(project) ?? { signedIn: offerOf(project, true), anonymous: offerOf(project, false) }
  offers.set(project, offer)
  return claims ? offer.signedIn() : offer.anonymous()
}

const offerOf = (project: ApiProject, signedIn: boolean) =>
  reusing(
    () => project.api.sources.flatMap(({ source }) => [source.tools, source.unreachable]),
    () => new Toolbox(project.api, undefined, settingsOf(project), undefined, { signedIn }).groups,
  )
