import type { ToolGroup } from '../../protocol/http.ts'
import {
  actionGroup,
  capabilityGroup,
  type Decision,
  decide,
  pageGroup,
  type Rule,
  toolClasses,
} from '../../protocol/policy.ts'
import { own, type Settings } from '../../protocol/settings.ts'
import type { Page } from '../chats/pages.ts'
import type { AgentConfig, PortalConfig } from '../config/schema.ts'
import { boundTools } from './bound-tools.ts'
import { freeName } from './names.ts'
import { pageTools } from './page-tools.ts'
import type { BoundSource, Capability, Tool, ToolDefinition } from './tool.ts'
import { websiteActions } from './website-actions.ts'

/** Where an agent's tools come from. */
export interface Equipment {
  config: Pick<AgentConfig, 'rules' | 'classes'>
  capabilities: Capability[]
  sources: BoundSource[]
  /** How much of a request its tools may take, in bytes. */
  toolRoom: number
}

export interface Group extends ToolGroup {
  description?: string
  tools: Tool[]
}

/** The most that every provider accepts in one request. */
const mostOffered = 128

const builtIn = { origin: 'capability', group: capabilityGroup, startsOn: true } as const

/** All the tools of one chat at one moment, under unique names. */
export class Toolbox {
  /** The sources' groups, then the page's and the website actions. */
  readonly groups: Group[] = []
  readonly settings: Settings
  /** Whether the visitor has sent a document that is too long to have come whole. */
  readonly hasDocuments: boolean
  readonly #byName = new Map<string, Tool>()
  readonly #equipment: Equipment
  #fitting?: Set<Tool>

  constructor(
    equipment: Equipment,
    portal: PortalConfig | undefined,
    settings: Settings,
    page?: Page,
    { signedIn = false, hasDocuments = false } = {},
  ) {
    this.hasDocuments = hasDocuments
    this.#equipment = equipment
    this.settings = settings
    // Names go to the first taker, so a page can never have a server tool's.
    for (const tool of equipment.capabilities.flatMap(({ tools }) => tools)) {
      this.#add(tool, builtIn)
    }
    const actions = (portal?.websiteActions ? websiteActions(portal, page) : []).map((tool) =>
      this.#add(tool, {
        origin: 'page',
        group: actionGroup,
        startsOn: true,
        unavailable: page ? undefined : 'no-page',
      }),
    )
    for (const bound of equipment.sources) {
      const { binding, config, source } = bound
      const { source: key, startOn } = binding
      const obstacle = (needsSignIn?: boolean) =>
        needsSignIn && !signedIn ? 'needs-sign-in' : source.unreachable ? 'unreachable' : undefined
      const unavailable = obstacle(config.access === 'identified')
      const tools = boundTools(bound).map((tool) =>
        this.#add(tool, {
          ...(tool.isAlwaysOn ? builtIn : { origin: 'source', group: key, startsOn: startOn }),
          unavailable: unavailable ?? obstacle(tool.needsSignIn),
        }),
      )
      this.groups.push({
        key,
        title: config.title ?? titleOf(key),
        description: config.description,
        unavailable,
        tools,
      })
    }
    const tools = (page && portal ? pageTools(page, portal) : []).map((tool) =>
      this.#add(tool, { origin: 'page', group: pageGroup, startsOn: true }),
    )
    if (tools.length > 0) this.groups.push({ key: pageGroup, tools })
    if (actions.length > 0) this.groups.push({ key: actionGroup, tools: actions })
  }

  get(name: string) {
    return this.#byName.get(name)
  }

  decide(tool: Tool): Decision {
    return decide(tool, this.settings)
  }

  /** The tools to describe to the model, in an order that does not change from step to step. */
  get offered() {
    return [...this.#byName.values()].filter((tool) => this.fits(tool))
  }

  /** Whether a tool may be used and has a place in the request. The latest ticked get one first. */
  fits(tool: Tool) {
    return (this.#fitting ?? this.#fit()).has(tool)
  }

  /** Whether a tool is of use can depend on which others fit, so the useful ones join round by round. */
  #fit(useless = new Set([...this.#byName.values()].filter(({ usefulWith }) => usefulWith))): Set<Tool> {
    this.#fitting = this.#place(useless)
    const stillUseless = new Set([...useless].filter((tool) => !tool.usefulWith?.(this)))
    return stillUseless.size < useless.size ? this.#fit(stillUseless) : this.#fitting
  }

  #place(leftOut: Set<Tool>) {
    const all = [...this.#byName.values()]
    const ticked = Object.values(this.settings.ticks).flatMap(({ tools }) => Object.keys(tools))
    const byClaim = new Set([
      ...all.filter(({ origin }) => origin === 'capability'),
      ...ticked.reverse().flatMap((name) => this.get(name) ?? []),
      ...all.filter(({ origin }) => origin === 'page'),
      ...all,
    ])
    const fitting = new Set<Tool>()
    let room = this.#equipment.toolRoom
    for (const tool of byClaim) {
      if (fitting.size === mostOffered) break
      if (leftOut.has(tool) || this.decide(tool).verdict === 'refuse') continue
      const size = sizeOf(tool)
      if (size > room) continue
      room -= size
      fitting.add(tool)
    }
    return fitting
  }

  #add(definition: ToolDefinition, facts: Pick<Tool, 'origin' | 'group' | 'startsOn' | 'unavailable'>) {
    const { rules, classes } = this.#equipment.config
    const ownName = definition.name
    // A class can loosen the policy, so only a stricter one passes to a second tool of the same name.
    const classByOwnName = this.#byName.has(ownName) ? undefined : own(classes, ownName)
    const said = [classByOwnName ?? definition.class, own(classes, ownName), own(classes, definition.memberName ?? '')]
    const strictest = toolClasses.findLast((toolClass) => said.includes(toolClass)) ?? definition.class
    const name = freeName(ownName, facts.origin === 'page' ? 'page' : facts.group, this.#byName)
    const tool: Tool = {
      ...definition,
      ...facts,
      name,
      ownName,
      title: definition.title || titleOf(ownName),
      // What `click` refuses is safe only as long as `press` asks.
      class: facts.group === actionGroup ? definition.class : (own(classes, name) ?? strictest),
      rule: ruleFor({ ...definition, name, ownName }, rules),
    }
    this.#byName.set(name, tool)
    return tool
  }
}

/** What a tool adds to a request, in bytes. */
export const sizeOf = ({ name, description, schema }: Tool) =>
  Buffer.byteLength(name + description + JSON.stringify(schema))

/** The strictest of the rules under a tool's names and the one that it already has. */
export function ruleFor(tool: Pick<Tool, 'name' | 'ownName' | 'memberName' | 'rule'>, rules: Record<string, Rule>) {
  const said = [own(rules, tool.name), own(rules, tool.ownName), own(rules, tool.memberName ?? ''), tool.rule]
  return said.includes('never') ? 'never' : said.find(Boolean)
}

/** `listBikes` and `list_bikes` read "List bikes". */
export function titleOf(name: string) {
  const words = name
    .replace(/(\p{Ll}|\d)(\p{Lu})/gu, '$1 $2')
    .replace(/[\s_.-]+/g, ' ')
    .trim()
    .toLowerCase()
  return words.charAt(0).toUpperCase() + words.slice(1) || name
}
