import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { stringify } from 'yaml'
import { folderWith, runCli, startCli } from '../support/cli.ts'
import { databaseEnv } from '../support/database.ts'
import { startProvider } from '../support/provider.ts'
import { configFor, startShopApi } from '../support/server.ts'

/** One store and one configuration, for as many real server processes as a test starts. */
export async function deployment(t, { env = {}, ...settings } = {}) {
  const [provider, api, database] = await Promise.all([startProvider(t), startShopApi(t), databaseEnv()])
  const tools = [{ source: 'shop', startOn: true }]
  const draft = ({ agent = {}, ...settings } = {}) =>
    configFor(provider, { agent: { tools, ...agent }, sources: { shop: api.source }, ...settings })
  const folder = folderWith(draft(settings))
  const options = (more = {}) => ({ env: { ...database, ...env, ...more } })
  const run = (args, env = {}) => runCli(folder, args, options(env))
  return {
    ...{ provider, api, folder, database, draft, run },
    start: ({ port = 0, args = [], env = {} } = {}) =>
      startCli(t, folder, ['serve', '--port', `${port}`, ...args], options(env)),
    json: async (...args) => JSON.parse((await run([...args, '--json'])).stdout),
    /** Writes that text, or that object as YAML. */
    save(content, file = 'pagehand.yaml') {
      mkdirSync(dirname(join(folder, file)), { recursive: true })
      writeFileSync(join(folder, file), typeof content === 'string' ? content : stringify(content))
    },
  }
}
