import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { Kysely } from 'kysely'
import { migrate } from './migrations.ts'
import { openSeal, type Seal } from './seal.ts'
import { sqlite } from './sqlite.ts'
import type { Database, Tables } from './tables.ts'

export interface Store {
  db: Database
  seal: Seal
}

/** Opens the store in `folder`, making and migrating it as needed. */
export async function openStore(folder: string, env: NodeJS.ProcessEnv): Promise<Store> {
  await mkdir(folder, { recursive: true, mode: 0o700 })
  const seal = await openSeal(join(folder, 'secret.key'), env.PAGEHAND_SECRET)
  const db = new Kysely<Tables>({ dialect: sqlite(join(folder, 'pagehand.db')) })
  await migrate(db)
  return { db, seal }
}
