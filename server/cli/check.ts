import { groupsOf } from '../client-api/offer.ts'
import { clientPortal } from '../metering/audit.ts'
import { bytesPerToken } from '../models/model.ts'
import { hasApi, type Portal, portalFor } from '../projects/portal.ts'
import type { Tool } from '../tools/tool.ts'
import { type Equipment, type Group, sizeOf, type Toolbox } from '../tools/toolbox.ts'
import { inspect, startingToolbox } from './inspect.ts'
import type { Options } from './options.ts'
import { asJson, plain, table } from './output.ts'
import { scriptTag } from './script-tag.ts'

/** What `check` says of one agent on one portal, or of one project's API. */
interface Section {
  heading: string
  facts: object
  lines: string[]
  tools: ReturnType<typeof rowsOf>
  notes: string[]
}

export const check = ({ config }: Options, json?: boolean) =>
  inspect(config, ({ projects, portals, sources }) => {
    const sections: Section[] = [
      ...[...portals.values()].flatMap(withEachAgent).map(onPortal),
      ...[...projects.values()].filter(hasApi).map((project) => ({
        heading: `API of the project ${project.key}: mode ${project.api.config.mode}`,
        facts: { project: project.key, portal: clientPortal },
        lines: [],
        tools: rowsOf(groupsOf({ project })).map((row) => ({ ...row, starts: 'on' })),
        notes: [
          ...notesOf(project.api),
          ...straysOf(project.api, groupsOf({ project })).map(
            (name) => `no tool is named "${name}", so its rule or class holds for none.`,
          ),
        ],
      })),
    ]
    const unreachable = [...sources].flatMap(([place, source]) =>
      source.unreachable ? place.replace(/^sources\./, '') : [],
    )
    if (unreachable.length > 0) process.exitCode = 1
    if (json) {
      const listed = sections.map(({ facts, tools, notes }) => ({ ...facts, tools, notes }))
      return console.log(asJson({ portals: listed, unreachable }, 2))
    }
    const verdict =
      unreachable.length > 0 ? `is valid, but these cannot be reached: ${unreachable.join(', ')}` : 'has no faults'
    console.log([...sections.map(asText), `${config} ${verdict}.`].join('\n\n'))
  })

function asText({ heading, lines, tools, notes }: Section) {
  const rows = tools[0]
    ? table([Object.keys(tools[0]), ...tools.map((tool) => Object.values(tool).map((cell) => cell ?? ''))])
    : []
  return [heading, ...rows, ...lines, ...notes.map((note) => `Note: ${plain(note)}`)].join('\n  ')
}

/** The portal as it is with its own agent, and with each that a chat can be handed to. */
function withEachAgent(portal: Portal) {
  const keys = new Set([portal.agent.key])
  for (const key of keys)
    for (const target of Object.keys(portal.project.agents.get(key)?.config.handoff ?? {})) keys.add(target)
  return [...keys].map((agent) => portalFor({ agent }, portal))
}

function onPortal(portal: Portal): Section {
  const { key, config, agent, project } = portal
  const toolbox = startingToolbox(portal, false)
  const tokens = tokensOf(startingToolbox(portal, true).offered)
  return {
    heading: `Portal ${key}: agent ${agent.key} (${agent.config.model.name}), mode ${config.mode}, execution ${config.execution}`,
    facts: { project: project.key, portal: key, agent: agent.key, tokens },
    lines: [
      `The tools that start on add at most about ${tokens} tokens to each request.`,
      scriptTag(portal, 'https://YOUR-SERVER'),
    ],
    tools: rowsOf(toolbox.groups),
    notes: [...notesOf(agent), ...doubtsAbout(portal, toolbox)],
  }
}

const rowsOf = (groups: Group[]) =>
  groups.flatMap(({ key, tools }) =>
    tools.map((tool) => ({
      tool: tool.name,
      source: key,
      class: tool.class,
      access: tool.unavailable === 'needs-sign-in' ? 'identified' : 'anyone',
      starts: tool.startsOn ? 'on' : 'off',
      tokens: tokensOf([tool]),
      rule: tool.rule ?? null,
    })),
  )

const tokensOf = (tools: Tool[]) => Math.ceil(tools.reduce((sum, tool) => sum + sizeOf(tool), 0) / bytesPerToken)

const notesOf = ({ sources }: Equipment) =>
  sources.flatMap(({ binding, source }) => (source.notes ?? []).map((note) => `${binding.source}: ${note}`))

function doubtsAbout({ key, config, agent }: Portal, toolbox: Toolbox) {
  const tools = toolbox.groups.flatMap((group) => group.tools)
  const strays = straysOf(agent, toolbox.groups).filter(
    (name) => !toolbox.get(name) && !Object.hasOwn(config.pageTools, name),
  )
  const isLockedOut = !config.identity && tools.some(({ unavailable }) => unavailable === 'needs-sign-in')
  return [
    ...strays.map((name) => `no server tool is named "${name}", so its rule or class holds only for a page tool.`),
    ...(isLockedOut ? [`nobody can use the identified tools until portals.${key}.identity is set.`] : []),
  ]
}

/** The names under `rules` and `classes` that none of these tools has. */
function straysOf({ config }: Equipment, groups: Group[]) {
  const known = new Set(groups.flatMap(({ tools }) => tools).flatMap(({ name, ownName }) => [name, ownName]))
  return Object.keys({ ...config.rules, ...config.classes }).filter((name) => !known.has(name))
}
