import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pino } from 'pino'
import { capabilitiesOf } from '../../server/capabilities/index.ts'
import { startServer } from '../../server/cli/server.ts'
import { sourceKinds } from '../../server/sources/index.ts'
import { databaseEnv } from './database.ts'
import { listen } from './loopback.ts'
import { startProvider } from './provider.ts'
import { visit } from './visitor.ts'

const scratch = mkdtempSync(join(tmpdir(), 'pagehand-'))
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }))

export const scratchFolder = () => mkdtempSync(join(scratch, 'test-'))

export const configFor = (
  provider,
  { agent = {}, model = {}, portal = {}, sources = {}, otherAgents = {}, webhooks = undefined, api = undefined } = {},
) => ({
  webhooks,
  api,
  agents: {
    helper: {
      model: { provider: 'openai-compatible', name: 'mock', baseUrl: provider.url, ...model },
      instructions: 'You help the customers of a shop.',
      timers: true,
      ...agent,
    },
    ...Object.fromEntries(
      Object.entries(otherAgents).map(([key, other]) => [
        key,
        { model: { provider: 'openai-compatible', name: key, baseUrl: provider.url }, ...other },
      ]),
    ),
  },
  sources,
  portals: {
    shop: {
      agent: 'helper',
      origins: ['https://shop.test'],
      execution: 'hybrid',
      limits: { messagesPerMinute: 10_000, creditsPerDay: 1_000_000 },
      ...portal,
    },
  },
})

/** A shop's API with one tool of each class. It notes every request, and answers with `api.answer`. */
export async function startShopApi(t) {
  const api = { requests: [], answer: (request) => ({ did: request.tool }) }
  const url = await listen(t, async (incoming, response, body) => {
    const request = { tool: new URL(incoming.url, url).pathname.slice(1), body: body && JSON.parse(body) }
    api.requests.push(request)
    response.end(JSON.stringify(await api.answer(request)))
  })
  const tool = (name, toolClass) => ({
    description: `The shop's ${name}`,
    class: toolClass,
    method: 'POST',
    callsPerHour: 100_000,
    url: `${url}/${name}`,
    parameters: { hour: { type: 'integer' } },
  })
  const tools = {
    look: tool('look', 'read'),
    change: tool('change', 'write'),
    erase: tool('erase', 'destructive'),
    poke: tool('poke'),
  }
  return Object.assign(api, {
    url,
    source: { type: 'api', access: 'anyone', tools },
    ran: () => api.requests.map(({ tool }) => tool),
  })
}

/** A real server in this process, on its own database, with a mock model and the shop's API switched on. */
export async function startPagehand(t, settings = {}) {
  const [provider, api, folder] = await Promise.all([startProvider(t), startShopApi(t), scratchFolder()])
  const database = await databaseEnv()
  const logs = []
  const log = pino({}, { write: (line) => logs.push(JSON.parse(line)) })

  const start = ({ env = {}, ...settings }, port) => {
    const agent = { tools: [{ source: 'shop', startOn: true }], ...settings.agent }
    const config = configFor(provider, { ...settings, agent, sources: { shop: api.source, ...settings.sources } })
    return startServer(
      config,
      { sourceKinds, capabilitiesOf, environment: async () => ({ ...database, ...env }), folder },
      { data: folder, host: '127.0.0.1', port, log, trustProxy: settings.trustProxy },
    )
  }
  let server = await start(settings, 0)
  t.after(() => server.stop())
  const { url } = server

  return {
    ...{ provider, api, folder, logs, url, database },
    visit: (options = {}) => visit(t, url, options),
    /** Stops the server, waits for `whileDown`, and starts it again on the same data. */
    async restart(changed = settings, whileDown = undefined) {
      await server.stop()
      await whileDown?.()
      server = await start(changed, Number(new URL(url).port))
    },
  }
}
