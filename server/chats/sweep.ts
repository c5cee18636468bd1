import { dropLapsedCounters } from '../store/counters.ts'
import type { Database } from '../store/tables.ts'

const dayMs = 86_400_000

/** Drops what nobody will miss: old page reports and webhooks, chats that were opened and never written in, and their visitors. */
export async function sweep(db: Database) {
  const [aWeekAgo, aMonthAgo] = [Date.now() - 7 * dayMs, Date.now() - 30 * dayMs]
  await dropLapsedCounters(db)
  await db.deleteFrom('deliveries').where('due_at', 'is', null).where('created_at', '<', aWeekAgo).execute()
  await db.deleteFrom('pages').where('present_until', '<', aWeekAgo).execute()
  await db
    .deleteFrom('chats')
    .where('written_at', 'is', null)
    .where('created_at', '<', aMonthAgo)
    .where(({ not, exists, selectFrom }) =>
      not(exists(selectFrom('pages').select('id').whereRef('pages.chat', '=', 'chats.id'))),
    )
    .execute()
  await db
    .deleteFrom('visitors')
    .where('subject', 'is', null)
    .where('blocked_at', 'is', null)
    .where('created_at', '<', aMonthAgo)
    .where(({ not, exists, selectFrom }) =>
      not(exists(selectFrom('chats').select('id').whereRef('chats.visitor', '=', 'visitors.id'))),
    )
    .execute()
}
