import type { ToolDefinition } from '../api.ts'
import type { Shell, Tool } from '../shell.ts'

interface Entry extends Pick<ToolDefinition, 'name' | 'title' | 'description' | 'inputSchema' | 'annotations'> {
  window?: Window
}

export interface ModelContext extends EventTarget {
  getTools(): Promise<Entry[]>
  executeTool(tool: Entry, input: object, options: { signal: AbortSignal }): Promise<string | null>
}

const warned = new Set<string>()

/** Those of embedded frames are not the site's own, and one that is past a limit is left out. */
export const toTools = (context: ModelContext, entries: Entry[], shell: Shell): Tool[] =>
  entries
    .filter((entry) => (entry.window ?? window) === window)
    .flatMap((entry) => {
      try {
        return shell.defineTool(toDefinition(context, entry))
      } catch (error) {
        if (!warned.has(`${error}`)) console.warn('Pagehand: left out of the WebMCP tools:', error)
        warned.add(`${error}`)
        return []
      }
    })

function toDefinition(context: ModelContext, entry: Entry): ToolDefinition<unknown> {
  return {
    ...entry,
    title: entry.title || undefined,
    async execute(input, { signal }) {
      // Browsers take an object and polyfills parse a JSON string. This is both: trying one after the other could run a tool twice.
      const either = Object.assign(Object.create({ [Symbol.toPrimitive]: () => JSON.stringify(input) }), input)
      const answer = await context.executeTool(entry, either, { signal })
      try {
        return JSON.parse(answer ?? 'null')
      } catch {
        return answer
      }
    },
  }
}
