import type { Entry } from '../../protocol/chat.ts'
import type { ChatSummary } from '../../protocol/http.ts'
import { unreadOf } from '../../protocol/unread.ts'
import type { Database } from '../store/tables.ts'
import type { ChatKey } from './chat.ts'
import type { ChatState } from './records.ts'

const mostListed = 100
const titleLength = 80

/** A visitor's chats in one portal, latest first. One with something pending is listed however old it is. */
export async function listChats(db: Database, { portal, visitor }: Pick<ChatKey, 'portal' | 'visitor'>) {
  const rows = await db
    .selectFrom('chats')
    .leftJoin('entries', (join) => join.onRef('entries.chat', '=', 'chats.id').on('entries.id', '=', 1))
    .select(['chats.id', 'state', 'due_at', 'active_at', 'shown as first'])
    .where('visitor', '=', visitor)
    .where('portal', '=', portal)
    .orderBy((chats) => chats('due_at', 'is', null))
    .orderBy('active_at', 'desc')
    .limit(mostListed)
    .execute()

  const summaries: ChatSummary[] = []
  for (const { id, first, due_at, active_at, ...row } of rows) {
    const state: ChatState = JSON.parse(row.state)
    summaries.push({
      id,
      title: first ? titleOf(JSON.parse(first)) : undefined,
      activeAt: active_at,
      status: state.activity.status,
      timers: state.timers.length,
      unread: await countUnread(db, id, state),
      dueAt: due_at ?? undefined,
    })
  }
  return summaries.sort((a, b) => b.activeAt - a.activeAt)
}

function titleOf(first: Entry) {
  const letters = [...(first.kind === 'message' ? first.text : '').replace(/\s+/g, ' ')]
  return letters.slice(0, titleLength).join('') + (letters.length > titleLength ? '…' : '')
}

async function countUnread(db: Database, chat: string, state: ChatState) {
  if (state.readTo >= state.lastEntry) return 0
  const rows = await db
    .selectFrom('entries')
    .select('shown')
    .where('chat', '=', chat)
    .where('id', '>', Math.max(state.readTo, state.lastEntry - mostListed))
    .orderBy('id')
    .execute()
  const entries = rows.map(({ shown }): Entry => JSON.parse(shown))
  return unreadOf(entries, state).length
}
