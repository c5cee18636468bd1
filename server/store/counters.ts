import type { Database } from './tables.ts'

export interface Allowance {
  /** What is counted, and for whom. */
  key: string[]
  limit: number
  /** The count starts again this long after its first use. */
  periodMs: number
}

/** Uses one of an allowance, unless none is left. It is one statement, so it holds across nodes. */
export async function spend(db: Database, { key, limit, periodMs }: Allowance) {
  const now = Date.now()
  const fresh = { count: 1, resets_at: now + periodMs }
  const spent = await db
    .insertInto('counters')
    .values({ key: JSON.stringify(key), ...fresh })
    .onConflict((conflict) =>
      conflict
        .column('key')
        .doUpdateSet((row) => {
          const isOver = row.case().when('counters.resets_at', '<=', now)
          return {
            count: isOver
              .then(1)
              .else(row('counters.count', '+', 1))
              .end(),
            resets_at: isOver.then(row.ref('excluded.resets_at')).else(row.ref('counters.resets_at')).end(),
          }
        })
        .where((row) => row.or([row('counters.resets_at', '<=', now), row('counters.count', '<', limit)])),
    )
    .returning('count')
    .executeTakeFirst()
  return spent !== undefined
}
