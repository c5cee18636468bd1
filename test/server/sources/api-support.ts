import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { resolveConfig } from '../../../server/config/resolve.ts'
import { sourceKinds } from '../../../server/sources/index.ts'
import { ToolError } from '../../../server/tools/tool.ts'
import { checkArguments } from '../../../server/tools/validation.ts'
import { identity } from '../../support/identity.ts'
import { listen } from '../../support/loopback.ts'
import { scratchFolder, startPagehand } from '../../support/server.ts'

/** An API that notes every request. `answer(request, response)` may give a value to send as JSON. */
export async function startApi(t, answer = () => ({ ok: true })) {
  const requests = []
  const url = await listen(t, async ({ method, url, headers }, response, body) => {
    const request = { method, url, headers, body, line: `${method} ${url}` }
    requests.push(request)
    const value = await answer(request, response)
    if (value === undefined || value === response) return
    response.setHeader('content-type', 'application/json').end(JSON.stringify(value))
  })
  return { url, requests, last: () => requests.at(-1), lines: () => requests.map(({ line }) => line) }
}

/** The path of a new file with that text, or that value as JSON. */
export function fileWith(content, name = 'document.json') {
  const path = join(scratchFolder(), name)
  writeFileSync(path, typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content))
  return path
}

/** One source, configured and opened as the server does it, to be called without a chat. */
export async function open(t, source) {
  const schemas = Object.values(sourceKinds).map(({ schema }) => schema)
  const api = { token: identity.secret, tools: [{ source: 'it' }] }
  const document = { api, sources: { it: { access: 'anyone', ...source } } }
  const config = resolveConfig(document, {}, schemas).sources.it
  const warnings = []
  const opened = await sourceKinds[config.type].open(config, {
    key: 'it',
    folder: '.',
    warn: (it) => warnings.push(it),
  })
  t.after(() => opened.close?.())
  const tool = (name) => opened.tools.find((tool) => tool.name === name)

  return Object.assign(opened, {
    warnings,
    tool,
    names: () => opened.tools.map(({ name }) => name),
    argumentsOf: (name) => Object.keys(tool(name).schema.properties),
    /** Gives the result, or `STATE: message`. */
    async call(name, input = {}, claims = undefined) {
      const misfit = checkArguments(tool(name).schema, input)
      if (misfit) return `misfit: ${misfit.message}`
      return tool(name)
        .runs.run(input, { claims, signal: t.signal })
        .catch((error) => {
          if (!(error instanceof ToolError)) throw error
          return `${error.ending.state}: ${error.message}`
        })
    },
  })
}

/** A real server whose agent has all of one source's tools, in Auto. */
export const serve = (t, source, binding = {}) =>
  startPagehand(t, {
    sources: { it: { access: 'anyone', ...source } },
    agent: { tools: [{ source: 'it', startOn: true, only: 'all', ...binding }] },
    portal: { mode: 'auto', identity },
  })
