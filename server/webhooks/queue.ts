import { isPostgres } from '../store/store.ts'
import type { Database, Tables } from '../store/tables.ts'
import { timeoutMs } from './post.ts'

export type Delivery = Tables['deliveries']
export type Receiver = Pick<Delivery, 'project' | 'webhook'>

/** After each failed attempt; about a day in all. */
const waitsInSeconds = [5, 60, 300, 1_800, 7_200, 18_000, 57_600]

export const isAnyDue = async (db: Database) =>
  Boolean(await db.selectFrom('deliveries').select('id').where('due_at', '<=', Date.now()).limit(1).executeTakeFirst())

/** Taking one puts it off, so that if this node dies another sends it. */
export function takeDue(db: Database, receiver: Receiver, most: number) {
  const now = Date.now()
  const due = db
    .selectFrom('deliveries')
    .select('id')
    .where((row) => row.and(receiver))
    .where('due_at', '<=', now)
    .orderBy('due_at')
    .limit(most)
  return db
    .updateTable('deliveries')
    .set({ due_at: now + 2 * timeoutMs })
    .where('id', 'in', isPostgres(db) ? due.forUpdate().skipLocked() : due)
    .returningAll()
    .execute()
}

/** Whether it will be tried again. */
export async function noteAttempt(db: Database, { id, attempts }: Delivery, hasFailed: boolean) {
  const wait = hasFailed ? waitsInSeconds[attempts] : undefined
  await db
    .updateTable('deliveries')
    .set({ attempts: attempts + 1, due_at: wait ? Date.now() + wait * 1000 : null })
    .where('id', '=', id)
    .execute()
  return wait !== undefined
}

/** Gives up what has waited a day for a webhook that is no longer configured. Until then, a rollback can save it. */
export async function dropStrays(db: Database, known: Receiver[]) {
  await db
    .updateTable('deliveries')
    .set({ due_at: null })
    .where('due_at', '<', Date.now() - 86_400_000)
    .where((row) => row.not(row.or(known.map((receiver) => row.and(receiver)))))
    .execute()
}
