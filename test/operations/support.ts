import { folderWith, runCli, startCli } from '../support/cli.ts'
import { databaseEnv } from '../support/database.ts'
import { startProvider } from '../support/provider.ts'
import { configFor, startShopApi } from '../support/server.ts'

/** One store and one configuration, for as many real server processes as a test starts. */
export async function deployment(t, { env = {}, agent = {}, ...settings } = {}) {
  const [provider, api, database] = await Promise.all([startProvider(t), startShopApi(t), databaseEnv()])
  const tools = [{ source: 'shop', startOn: true }]
  const folder = folderWith(
    configFor(provider, { agent: { tools, ...agent }, sources: { shop: api.source }, ...settings }),
  )
  const options = (more = {}) => ({ env: { ...database, ...env, ...more } })
  return {
    ...{ provider, api, folder, database },
    start: ({ port = 0, args = [], env = {} } = {}) =>
      startCli(t, folder, ['serve', '--port', `${port}`, ...args], options(env)),
    run: (args, env = {}) => runCli(folder, args, options(env)),
  }
}
