import { bytesPerToken } from '../models/model.ts'
import { type Portal, portalFor } from '../projects/assemble.ts'
import type { Tool } from '../tools/tool.ts'
import { sizeOf, type Toolbox } from '../tools/toolbox.ts'
import { inspect, startingToolbox } from './inspect.ts'
import type { Options } from './main.ts'
import { scriptTag } from './script-tag.ts'
import { plain, table } from './table.ts'

export const check = ({ config }: Options) =>
  inspect(config, (portals) => {
    const all = [...portals.values()].flatMap(withEachAgent)
    const sources = all.flatMap(({ agent }) => agent.sources)
    const down = new Set(sources.filter(({ source }) => source.unreachable).map(({ binding }) => binding.source))
    const verdict =
      down.size > 0
        ? `${config} is valid, but these cannot be reached: ${[...down].join(', ')}.`
        : `${config} has no faults.`
    console.log([...all.map(describe), verdict].join('\n\n'))
    if (down.size > 0) process.exitCode = 1
  })

/** The portal as it is with its own agent, and with each that a chat can be handed to. */
function withEachAgent(portal: Portal) {
  const keys = new Set([portal.agent.key])
  for (const key of keys)
    for (const target of Object.keys(portal.agents.get(key)?.config.handoff ?? {})) keys.add(target)
  return [...keys].map((agent) => portalFor({ agent }, portal))
}

function describe(portal: Portal) {
  const { key, config, agent } = portal
  const toolbox = startingToolbox(portal, false)
  const rows = toolbox.groups
    .flatMap(({ key, tools }) => tools.map((tool) => ({ ...tool, group: key })))
    .map((tool) => {
      const access = tool.unavailable === 'needs-sign-in' ? 'identified' : 'anyone'
      return [
        tool.name,
        tool.group,
        tool.class,
        access,
        tool.startsOn ? 'on' : 'off',
        tokensOf([tool]),
        tool.rule ?? '',
      ]
    })
  const lines = [
    scriptTag(portal, 'https://YOUR-SERVER'),
    ...(rows.length > 0 ? table([['tool', 'source', 'class', 'access', 'starts', 'tokens', 'rule'], ...rows]) : []),
    `The tools that start on add at most about ${tokensOf(startingToolbox(portal, true).offered)} tokens to each request.`,
    ...notesOn(portal, toolbox).map((note) => `Note: ${plain(note)}`),
  ]
  const heading = `Portal ${key}: agent ${agent.key} (${agent.config.model.name}), mode ${config.mode}, execution ${config.execution}`
  return [heading, ...lines].join('\n  ')
}

const tokensOf = (tools: Tool[]) => Math.ceil(tools.reduce((sum, tool) => sum + sizeOf(tool), 0) / bytesPerToken)

function notesOn({ key, config, agent }: Portal, toolbox: Toolbox) {
  const tools = toolbox.groups.flatMap((group) => group.tools)
  const known = new Set([...tools.map(({ ownName }) => ownName), ...Object.keys(config.pageTools)])
  const strays = Object.keys({ ...agent.config.rules, ...agent.config.classes }).filter(
    (name) => !toolbox.get(name) && !known.has(name),
  )
  const isLockedOut = !config.identity && tools.some(({ unavailable }) => unavailable === 'needs-sign-in')
  return [
    ...agent.sources.flatMap(({ binding, source }) => (source.notes ?? []).map((note) => `${binding.source}: ${note}`)),
    ...strays.map((name) => `no server tool is named "${name}", so its rule or class holds only for a page tool.`),
    ...(isLockedOut ? [`nobody can use the identified tools until portals.${key}.identity is set.`] : []),
  ]
}
