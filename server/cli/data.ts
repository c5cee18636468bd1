import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { environmentFor, OwnerError } from '../config/file.ts'
import { databaseFile, openStore, type Store } from '../store/store.ts'
import type { Options } from './options.ts'

export const dataFolder = ({ data, config }: Options) => data ?? join(dirname(config), '.pagehand')

/** Says which store could not be used. The address of a database may hold its password, so it is not repeated. */
export const blameStore = (folder: string, env: NodeJS.ProcessEnv) => (error: NodeJS.ErrnoException) => {
  const store = env.DATABASE_URL ? 'The database in DATABASE_URL' : `The data folder ${folder} (see --data)`
  throw new OwnerError(`${store} cannot be used: ${error.message || error.code}.`)
}

/** Gives `use` the store. Unless it `mayBeNew`, a missing one is taken for a mistyped folder. */
export async function withStore(
  options: Options,
  use: (store: Store) => Promise<void>,
  { overrides = {}, mayBeNew = false }: { overrides?: NodeJS.ProcessEnv; mayBeNew?: boolean } = {},
) {
  const folder = dataFolder(options)
  const env = { ...(await environmentFor(options.config, process.env)), ...overrides }
  if (!mayBeNew && !env.DATABASE_URL && !existsSync(databaseFile(folder))) {
    throw new OwnerError(
      `There is no database in ${folder}. A server makes it at its first start. Or name another with --data or DATABASE_URL.`,
    )
  }
  const store = await openStore(folder, env).catch(blameStore(folder, env))
  try {
    await use(store)
  } finally {
    await store.db.destroy()
  }
}
