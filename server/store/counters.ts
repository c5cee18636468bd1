import type { Database } from './tables.ts'

export interface Allowance {
  /** What is counted, and for whom. */
  key: string[]
  limit: number
  /** The count starts again this long after its first use. */
  periodMs: number
}

/**
 * Uses one of each allowance, or of none if any is used up, and then returns that one.
 * Each count is a single statement on a locked row, so it holds across nodes.
 */
export async function spend<Named extends Allowance>(db: Database, allowances: Named[]) {
  for (const [index, allowance] of allowances.entries()) {
    if ((await add(db, allowance, 1)) <= allowance.limit) continue
    for (const counted of allowances.slice(0, index + 1)) await add(db, counted, -1)
    return allowance
  }
}

/** Counts, whatever the limit. Returns the new count. */
export async function add(db: Database, { key, periodMs }: Allowance, amount: number) {
  const now = Date.now()
  const { count } = await db
    .insertInto('counters')
    .values({ key: JSON.stringify(key), count: amount, resets_at: now + periodMs })
    .onConflict((conflict) =>
      conflict.column('key').doUpdateSet((row) => {
        const isOver = row.case().when('counters.resets_at', '<=', now)
        return {
          count: isOver
            .then(row.ref('excluded.count'))
            .else(row('counters.count', '+', amount))
            .end(),
          resets_at: isOver.then(row.ref('excluded.resets_at')).else(row.ref('counters.resets_at')).end(),
        }
      }),
    )
    .returning('count')
    .executeTakeFirstOrThrow()
  return count
}

/** The first of the allowances that is used up. */
export async function usedUp<Named extends Allowance>(db: Database, allowances: Named[]) {
  const keys = allowances.map(({ key }) => JSON.stringify(key))
  const rows = await db
    .selectFrom('counters')
    .selectAll()
    .where('key', 'in', keys)
    .where('resets_at', '>', Date.now())
    .execute()
  return allowances.find(({ limit }, index) => rows.some(({ key, count }) => key === keys[index] && count >= limit))
}

export async function dropLapsedCounters(db: Database) {
  await db.deleteFrom('counters').where('resets_at', '<=', Date.now()).execute()
}
