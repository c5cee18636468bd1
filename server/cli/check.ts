import { Assembler, type Portal } from '../projects/assemble.ts'
import { Toolbox } from '../tools/toolbox.ts'
import { withConfiguration } from './configuration.ts'
import type { Options } from './main.ts'
import { scriptTag } from './script-tag.ts'

export async function check({ config }: Options) {
  const assembler = new Assembler()
  try {
    const portals = await withConfiguration(config, (document, parts) => assembler.assemble(document, parts))
    console.log([`${config} has no faults.`, ...[...portals.values()].map(describe)].join('\n\n'))
  } finally {
    await assembler.close()
  }
}

function describe(portal: Portal) {
  const { key, config, agent } = portal
  const { mode, execution } = config
  const toolbox = new Toolbox(agent, config, { mode, execution, ticks: {}, allowed: [] })
  const tools = toolbox.groups.flatMap((group) => group.tools)
  const width = Math.max(0, ...tools.map(({ name }) => name.length))

  const isKnown = (name: string) =>
    toolbox.get(name) || tools.some(({ ownName }) => ownName === name) || Object.hasOwn(config.pageTools, name)
  const strays = Object.keys({ ...agent.config.rules, ...agent.config.classes }).filter((name) => !isKnown(name))

  return [
    `Portal ${key}: agent ${agent.key} (${agent.config.model.name}), mode ${mode}, execution ${execution}`,
    `  ${scriptTag(portal, 'https://YOUR-SERVER')}`,
    ...tools.map(
      (tool) =>
        `  ${tool.name.padEnd(width)}  ${tool.class.padEnd(12)}  ${tool.group}${tool.rule ? `  (${tool.rule})` : ''}`,
    ),
    ...strays.map(
      (name) => `  Note: no server tool is named "${name}", so its rule or class holds only for a page tool.`,
    ),
  ].join('\n')
}
