import type { Shell, Tool } from '../shell.ts'
import { webMcpTools } from './webmcp.ts'

export type Toolbox = ReturnType<typeof createToolbox>

/** What a call needs of a tool. */
export interface Runnable {
  listing: Pick<Tool['listing'], 'name' | 'class'>
  definition: Pick<Tool['definition'], 'inputSchema' | 'describe' | 'execute'>
  /** A website action, which the page cannot take away, and which answers in plain text. */
  isAction?: boolean
}

/** The page's tools from every source. Of two with one name, the earlier source's counts. */
export function createToolbox(shell: Shell, changed: () => void, signal: AbortSignal) {
  const sources = [() => shell.tools.values(), webMcpTools(shell, changed, signal)]

  async function list() {
    const tools = new Map<string, Tool>()
    for (const source of sources) {
      for (const tool of await source()) if (!tools.has(tool.listing.name)) tools.set(tool.listing.name, tool)
    }
    return [...tools.values()]
  }

  return {
    list,
    find: async (name: string) => shell.tools.get(name) ?? (await list()).find(({ listing }) => listing.name === name),
  }
}

/** The server has checked the JSON Schema. A Standard Schema adds its defaults, transforms and refinements. */
export async function parseInput({ definition }: Runnable, input: unknown) {
  const result = (await definition.inputSchema?.['~standard']?.validate?.(input)) ?? { value: input }
  if (result.issues) throw new Error(result.issues.map((issue) => issue.message).join('; '))
  return result.value
}
