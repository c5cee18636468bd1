import { fileURLToPath } from 'node:url'
import { mcp } from '../../../../server/sources/mcp/index.ts'
import { ToolError } from '../../../../server/tools/tool.ts'
import { scratchFolder, startPagehand } from '../../../support/server.ts'
import { until } from '../../../support/wait.ts'

export const ownCommand = fileURLToPath(new URL('command.ts', import.meta.url))

const whole = (config) => ({ type: 'mcp', access: 'anyone', ...config })

/** A source by itself. `run` gives a call's result, or `state (cause): detail` for any other ending. */
export async function openSource(t, config, { wait = true } = {}) {
  const folder = scratchFolder()
  const warnings = []
  const source = await mcp.open(mcp.schema.parse(whole(config)), {
    key: 'notes',
    folder,
    warn: (text) => warnings.push(text),
  })
  t.after(() => source.close())
  if (wait) await source.tried
  const tool = (name) => source.tools.find((tool) => tool.name === name)
  const run = (name, input = {}, context = {}) =>
    tool(name)
      .runs.run(input, { signal: new AbortController().signal, ...context })
      .catch((error) => {
        if (!(error instanceof ToolError)) throw error
        const { state, cause } = error.ending
        return `${state}${cause ? ` (${cause})` : ''}${error.message && `: ${error.message}`}`
      })
  return { source, folder, warnings, tool, run, names: () => source.tools.map(({ name }) => name) }
}

/** Pagehand with the source bound as `notes`, and a visitor for whom it is ready. */
export async function chatWith(t, config, { only = 'all', wait = true, ...settings } = {}) {
  const agent = { tools: [{ source: 'notes', only, startOn: true }] }
  const pagehand = await startPagehand(t, { sources: { notes: whole(config) }, agent, ...settings })
  const tab = await pagehand.visit()
  const group = async () => (await tab.tools())[0]
  if (wait)
    await until(
      async () => (await group()).tools.length > 0,
      () => JSON.stringify(pagehand.logs),
    )
  return { ...pagehand, tab, group }
}
