import type { Shell, Tool } from '../shell.ts'
import { webMcpTools } from './webmcp.ts'

export type Toolbox = ReturnType<typeof createToolbox>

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
