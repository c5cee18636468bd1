import { hasEnded } from '../../protocol/chat.ts'
import type { Chat, ChatKey } from '../chats/chat.ts'
import type { CallRecord } from '../chats/records.ts'
import type { Database, Tables } from '../store/tables.ts'
import { metrics } from './metrics.ts'

/** Stands for a portal in the records of calls that come through a project's API token. */
export const clientPortal = '@api'

/** Notes a call as it starts and as it ends, in the transaction that does so. The note holds no argument or result. */
export async function audit(db: Database, { key }: Chat, call: CallRecord) {
  if (call.state !== 'running' && !hasEnded(call)) return
  await writeAudit(db, key, {
    call: call.id,
    asked_at: call.at,
    // A name that the model made up could hold the visitor's words.
    tool: call.internal.tool?.name ?? '(unknown)',
    class: call.class,
    approved_by: call.internal.approved ? key.visitor : null,
    state: call.state,
    cause: call.cause ?? null,
  })
}

export async function writeAudit(
  db: Database,
  { id, ...whose }: ChatKey,
  call: Omit<Tables['audit'], keyof ChatKey | 'chat' | 'at'>,
) {
  const outcome = { state: call.state, cause: call.cause, at: Date.now() }
  await db
    .insertInto('audit')
    .values({ ...whose, chat: id, ...call, ...outcome })
    .onConflict((conflict) => conflict.columns(['chat', 'call', 'asked_at']).doUpdateSet(outcome))
    .execute()
  if (call.state !== 'running') metrics.calls.inc({ portal: whose.portal, state: call.state })
}

/** A chat finds its lost calls as it goes on. A client's call that a crash cut off has only its age to show. */
export async function auditLostClientCalls(db: Database) {
  await db
    .updateTable('audit')
    .set({ state: 'unknown', cause: 'interrupted' })
    .where('portal', '=', clientPortal)
    .where('state', '=', 'running')
    .where('at', '<', Date.now() - 3_600_000)
    .execute()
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
