import { readEntry } from '../chats/reading.ts'
import type { ChatState } from '../chats/records.ts'
import type { Database } from '../store/tables.ts'
import type { Occurrence } from './events.ts'

/** The body to send. Undefined if there is no longer anything to tell: the chat is deleted, or the reply has been read. */
export async function payloadOf(db: Database, { type, at, portal, chat, entry, limit, tool }: Occurrence) {
  const body = (data: object) =>
    JSON.stringify({ type, timestamp: new Date(at).toISOString(), data: { portal, ...data } })
  if (!chat) return body({ limit, tool })

  const row = await db
    .selectFrom('chats')
    .innerJoin('visitors', 'visitors.id', 'chats.visitor')
    .select(['state', 'claims'])
    .where('chats.id', '=', chat)
    .where('portal', '=', portal)
    .where('chats.created_at', '<=', at)
    .executeTakeFirst()
  if (!row) return undefined
  const about = { chat, visitor: row.claims ? JSON.parse(row.claims).id : null }
  if (!entry) return body(about)

  const { readTo, language }: ChatState = JSON.parse(row.state)
  const reply = await readEntry(db, chat, entry)
  return readTo < entry && reply?.kind === 'reply' && reply.text
    ? body({ ...about, language, text: reply.text })
    : undefined
}
