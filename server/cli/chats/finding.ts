import { sql } from 'kysely'
import { entryOf } from '../../chats/entry-rows.ts'
import type { ChatState, EntryRecord } from '../../chats/records.ts'
import { labelOf } from '../../chats/visitors.ts'
import { slices } from '../../store/slices.ts'
import type { Database, Tables } from '../../store/tables.ts'

export interface Filter {
  project?: string
  portal?: string
  visitor?: string
  since?: string
  until?: string
  limit?: number
}

export interface StoredChat extends Pick<Tables['chats'], 'id' | 'project' | 'portal' | 'created_at' | 'active_at'> {
  /** As the owner names them. */
  visitor: string
  state: ChatState
  entries: EntryRecord[]
}

const written = (db: Database) =>
  db.selectFrom('chats').innerJoin('visitors', 'visitors.id', 'chats.visitor').where('written_at', 'is not', null)

/**
 * The ids of chats that were written in, latest first. They are read at one moment, since a chat that goes on
 * changes its place. An empty filter, as from an unset shell variable, matches nothing.
 */
export async function findChats(db: Database, { project, portal, visitor, since, until, limit }: Filter) {
  let query = written(db).select('chats.id').orderBy('active_at', 'desc')
  if (project !== undefined) query = query.where('chats.project', '=', project)
  if (portal !== undefined) query = query.where('portal', '=', portal)
  if (visitor?.startsWith('anonymous:')) query = query.where('visitor', '=', visitor.slice('anonymous:'.length))
  else if (visitor !== undefined) {
    const onAnyPortal = sql<string>`portal || ' ' || ${visitor}`
    query = query.where((row) => row('subject', '=', visitor.replace(':', ' ')).or('subject', '=', onAnyPortal))
  }
  if (since) query = query.where('active_at', '>=', Date.parse(since))
  if (until) query = query.where('chats.created_at', '<', Date.parse(until) + 86_400_000)
  if (limit !== undefined) query = query.limit(limit)
  return (await query.execute()).map(({ id }) => id)
}

/** A few at a time, so that memory holds no more. One that has been deleted meanwhile is left out. */
export async function* readChats(db: Database, ids: string[], { onlyOpening = false } = {}): AsyncIterable<StoredChat> {
  for (const slice of slices(ids, 50)) {
    const entries = await db
      .selectFrom('entries')
      .selectAll()
      .where('chat', 'in', slice)
      .$if(onlyOpening, (query) => query.where('id', '=', 1))
      .orderBy('chat')
      .orderBy('id')
      .execute()
    const rows = await written(db)
      .select(['chats.id', 'chats.project', 'portal', 'visitor', 'subject', 'state', 'chats.created_at', 'active_at'])
      .where('chats.id', 'in', slice)
      .execute()
    const entriesBy = Map.groupBy(entries, ({ chat }) => chat)
    for (const { visitor, subject, state, ...row } of rows.sort((a, b) => slice.indexOf(a.id) - slice.indexOf(b.id))) {
      yield {
        ...row,
        visitor: labelOf({ id: visitor, subject }),
        state: JSON.parse(state),
        entries: entriesBy.get(row.id)?.map(entryOf) ?? [],
      }
    }
  }
}
