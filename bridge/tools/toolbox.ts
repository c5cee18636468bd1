import type { Shell } from '../shell.ts'
import type { ModelContext } from './webmcp.ts'

export type Toolbox = ReturnType<typeof createToolbox>

/** The page's tools. Of two with one name, the registered one counts, and not WebMCP's. */
export function createToolbox(shell: Shell, changed: () => void, signal: AbortSignal) {
  async function fromWebMcp() {
    // Looked up each time, because a polyfill may arrive late.
    const context = (document as { modelContext?: ModelContext }).modelContext
    try {
      context?.addEventListener('toolchange', changed, { signal })
      const entries = await context?.getTools()
      if (context && entries?.length) return (await import('./webmcp.ts')).toTools(context, entries, shell)
    } catch (error) {
      console.warn('Pagehand: cannot list the WebMCP tools:', error)
    }
    return []
  }

  async function list() {
    // These may have to be fetched, and the page may register more meanwhile.
    const others = await fromWebMcp()
    const tools = new Map(shell.tools)
    for (const tool of others) if (!tools.has(tool.listing.name)) tools.set(tool.listing.name, tool)
    return [...tools.values()]
  }

  return {
    list,
    find: async (name: string) => shell.tools.get(name) ?? (await list()).find(({ listing }) => listing.name === name),
  }
}
