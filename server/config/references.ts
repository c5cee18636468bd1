import type { z } from 'zod'
import { variableReference } from './capabilities.ts'
import type { ProjectConfig } from './schema.ts'

/** Checks the names by which one part of a project refers to another. Sources are looked up when they are bound. */
export function checkReferences({ agents, portals, api }: ProjectConfig, context: z.RefinementCtx) {
  const fault = (message: string, ...path: PropertyKey[]) => context.addIssue({ code: 'custom', path, message })
  const known = Object.keys(agents)
  function needAgent(name: string, ...path: PropertyKey[]) {
    const others = known.length > 0 ? `, or use one of: ${known.join(', ')}` : ''
    if (!known.includes(name)) fault(`There is no "${name}" under "agents". Add it${others}.`, ...path)
  }

  for (const [key, { agent }] of Object.entries(portals)) needAgent(agent, 'portals', key, 'agent')
  for (const [key, { handoff = {}, instructions, variables }] of Object.entries(agents)) {
    for (const target of Object.keys(handoff)) needAgent(target, 'agents', key, 'handoff', target)
    for (const [, name = ''] of instructions.matchAll(variableReference)) {
      if (!Object.hasOwn(variables, name))
        fault(`Add "${name}" under this agent's "variables".`, 'agents', key, 'instructions')
    }
  }
  for (const [index, key] of api?.discoverable.entries() ?? []) {
    if (!api?.tools.some(({ source }) => source === key))
      fault(`Bind "${key}" under "tools" too.`, 'api', 'discoverable', index)
  }
}
