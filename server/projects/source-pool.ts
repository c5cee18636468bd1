import type { Source, ToolDefinition } from '../tools/tool.ts'
import { reusing } from './reuse.ts'

/** The open sources. One that a new version leaves as it is keeps its connections. */
export class SourcePool {
  readonly #open = new Map<unknown, ReturnType<typeof countingCalls>>()
  readonly #closing = new Set<Promise<unknown>>()

  async get(identity: unknown, open: () => Source | Promise<Source>): Promise<Source> {
    const source = this.#open.get(identity) ?? countingCalls(await open())
    this.#open.set(identity, source)
    return source
  }

  /** Closes the others, but for those with a call under way: ask again later. */
  keepOnly(used: Set<Source>) {
    for (const [identity, source] of this.#open) {
      if (used.has(source) || source.isBusy) continue
      this.#open.delete(identity)
      const closing: Promise<unknown> = Promise.allSettled([source.close()]).then(() => this.#closing.delete(closing))
      this.#closing.add(closing)
    }
  }

  async close() {
    await Promise.allSettled([...[...this.#open.values()].map((source) => source.close()), ...this.#closing])
  }
}

function countingCalls(source: Source) {
  let calls = 0
  function counted(tool: ToolDefinition): ToolDefinition {
    const { runs } = tool
    if (runs.in !== 'server') return tool
    const run: typeof runs.run = async (input, context) => {
      calls++
      try {
        return await runs.run(input, context)
      } finally {
        calls--
      }
    }
    return { ...tool, runs: { ...runs, run } }
  }
  const tools = reusing(
    () => [source.tools],
    () => source.tools.map(counted),
  )
  return {
    tried: source.tried,
    close: async () => source.close?.(),
    get isBusy() {
      return calls > 0
    },
    get tools() {
      return tools()
    },
    get unreachable() {
      return source.unreachable
    },
    get notes() {
      return source.notes
    },
  }
}
