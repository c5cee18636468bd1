import { hasEnded } from '../../protocol/chat.ts'
import type { Chat } from '../chats/chat.ts'
import type { CallRecord } from '../chats/records.ts'
import type { Database } from '../store/tables.ts'
import { metrics } from './metrics.ts'

/** Notes a call as it starts and as it ends, in the transaction that does so. The note holds no argument or result. */
export async function audit(db: Database, { key, now }: Chat, call: CallRecord) {
  if (call.state !== 'running' && !hasEnded(call)) return
  const outcome = { state: call.state, cause: call.cause ?? null, at: now }
  await db
    .insertInto('audit')
    .values({
      project: key.project,
      portal: key.portal,
      visitor: key.visitor,
      chat: key.id,
      call: call.id,
      asked_at: call.at,
      // A name that the model made up could hold the visitor's words.
      tool: call.internal.tool?.name ?? '(unknown)',
      class: call.class,
      approved_by: call.internal.approved ? key.visitor : null,
      ...outcome,
    })
    .onConflict((conflict) => conflict.columns(['chat', 'call', 'asked_at']).doUpdateSet(outcome))
    .execute()
  if (hasEnded(call)) metrics.calls.inc({ portal: key.portal, state: call.state })
}

/** For a chat that is deleted: the result of a call that is still running has nowhere to go. */
export async function auditAsUnknown(db: Database, chat: string) {
  await db
    .updateTable('audit')
    .set({ state: 'unknown', at: Date.now() })
    .where('chat', '=', chat)
    .where('state', '=', 'running')
    .execute()
}
