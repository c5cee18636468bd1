import type { Shell } from '../shell.ts'
import type { ModelContext } from './webmcp.ts'

export type Toolbox = ReturnType<typeof createToolbox>

/** The page's tools. Of two with one name, the registered one counts, and not WebMCP's. */
export function createToolbox(shell: Shell, changed: () => void, signal: AbortSignal) {
  async function fromWebMcp() {
    // Looked up each time, because a polyfill may arrive late.
    const context = (document as { modelContext?: ModelContext }).modelContext
    const webMcp = context && (await import('./webmcp.ts').catch(reportError))
    return webMcp ? webMcp.webMcpTools(context, shell, changed, signal) : []
  }

  async function list() {
    const tools = new Map(shell.tools)
    for (const tool of await fromWebMcp()) if (!tools.has(tool.listing.name)) tools.set(tool.listing.name, tool)
    return [...tools.values()]
  }

  return {
    list,
    find: async (name: string) => shell.tools.get(name) ?? (await list()).find(({ listing }) => listing.name === name),
  }
}
