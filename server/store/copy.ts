import { sql } from 'kysely'
import type { Store } from './store.ts'
import type { Database, Tables } from './tables.ts'

/** Every table, parents first. The type makes sure that none is forgotten. */
const order: Record<keyof Tables, true> = {
  config_versions: true,
  deliveries: true,
  visitors: true,
  chats: true,
  entries: true,
  steps: true,
  commands: true,
  pages: true,
  facts: true,
  files: true,
  counters: true,
  usage: true,
  audit: true,
}
const tables = Object.keys(order) as (keyof Tables)[]
const batchSize = 500

/** Copies a SQLite store into an empty one, whole or not at all. Returns the rows of each table. */
export function copyStore(from: Store, to: Store) {
  return to.db.transaction().execute(async (target) => {
    for (const table of ['visitors', 'config_versions'] as const) {
      if ((await countOf(target, table)) > 0) throw new Error('It holds a Pagehand store already, and must be empty')
    }
    const counts: [string, number][] = []
    for (const table of tables) {
      for await (const rows of batchesOf(from.db, table)) {
        for (const row of rows) {
          // One that cannot be opened here could not be opened before either.
          if ('sealed' in row) row.sealed = await from.seal.open(row.sealed).then(to.seal.close, () => row.sealed)
        }
        await target.insertInto(table).values(rows).execute()
      }
      const count = await countOf(target, table)
      if (count !== (await countOf(from.db, table))) throw new Error(`The table ${table} changed while it was copied`)
      counts.push([table, count])
    }
    return counts
  })
}

async function* batchesOf(db: Database, table: keyof Tables) {
  type Row = Tables[keyof Tables] & { position: number }
  // A file's row can be megabytes long.
  const size = table === 'files' ? 10 : batchSize
  for (let after = 0; ; ) {
    const { rows } =
      await sql<Row>`select rowid as position, * from ${sql.table(table)} where rowid > ${after} order by rowid limit ${size}`.execute(
        db,
      )
    if (rows.length === 0) return
    after = rows.at(-1)?.position ?? after
    yield rows.map(({ position: _, ...row }) => row)
  }
}

async function countOf(db: Database, table: keyof Tables) {
  const { count } = await db
    .selectFrom(table)
    .select(({ fn }) => fn.countAll<number>().as('count'))
    .executeTakeFirstOrThrow()
  return count
}
