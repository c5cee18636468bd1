import type { Entry, Head } from '../../protocol/chat.ts'
import type { ChatEvent, EntryPage, Snapshot } from '../../protocol/events.ts'
import { slices } from '../store/slices.ts'
import type { Database } from '../store/tables.ts'
import { ChatDeleted } from './deletion.ts'
import type { ChatState } from './records.ts'

const pageSize = 30
/** In characters. */
const pageLength = 300_000

export async function readState(db: Database, chat: string) {
  const row = await db.selectFrom('chats').select(['seq', 'state']).where('id', '=', chat).executeTakeFirst()
  if (!row) throw new ChatDeleted()
  return { seq: row.seq, state: JSON.parse(row.state) as ChatState }
}

/** The number of the latest change of each of these chats that exists. */
export async function readSeqs(db: Database, chats: string[]) {
  const seqs = new Map<string, number>()
  for (const slice of slices(chats)) {
    const rows = await db.selectFrom('chats').select(['id', 'seq']).where('id', 'in', slice).execute()
    for (const { id, seq } of rows) seqs.set(id, seq)
  }
  return seqs
}

// The head is read before the entries. A change between the two is then sent twice, and never missed.

export async function readSnapshot(db: Database, chat: string): Promise<Snapshot> {
  const { seq, state } = await readState(db, chat)
  const { oldestOpen } = await db
    .selectFrom('entries')
    .select(({ fn }) => fn.min<number | null>('id').as('oldestOpen'))
    .where('chat', '=', chat)
    .where('open', '=', 1)
    .executeTakeFirstOrThrow()
  // An open card must be on the first page, however much has followed it.
  const first = Math.min(state.lastEntry + 1 - pageSize, oldestOpen ?? Number.POSITIVE_INFINITY)
  const page = await readRange(db, chat, first, state.lastEntry + 1, oldestOpen ?? undefined)
  return { id: chat, seq, head: headOf(state), now: Date.now(), ...page }
}

/** What has changed since `after`. A tab that is far behind gets it in parts, and `isAll` is true of the last. */
export async function readChange(db: Database, chat: string, after: number) {
  const { seq: latest, state } = await readState(db, chat)
  if (latest <= after) return undefined
  const since = db.selectFrom('entries').where('chat', '=', chat).where('seq', '>', after)
  const last =
    latest - after > 1
      ? await since.select('seq').orderBy('seq').offset(pageSize).limit(1).executeTakeFirst()
      : undefined
  const seq = Math.min(last?.seq ?? latest, latest)
  const rows = await since
    .select('shown')
    .$if(seq < latest, (rows) => rows.where('seq', '<=', seq))
    .execute()
  const entries = rows.map(shown).sort((a, b) => a.id - b.id)
  return { change: { type: 'change', seq, head: headOf(state), entries } satisfies ChatEvent, isAll: seq === latest }
}

export async function readEntry(db: Database, chat: string, id: number) {
  const row = await db
    .selectFrom('entries')
    .select('shown')
    .where('chat', '=', chat)
    .where('id', '=', id)
    .executeTakeFirst()
  return row && shown(row)
}

export const readOlder = (db: Database, chat: string, before: number) => readRange(db, chat, before - pageSize, before)

/** Ids have no gaps, so a page is a range of them. One of long entries begins later, but not after `needed`. */
async function readRange(db: Database, chat: string, first: number, end: number, needed = end - 1): Promise<EntryPage> {
  const rows = await db
    .selectFrom('entries')
    .select(['id', 'shown'])
    .where('chat', '=', chat)
    .where('id', '>=', first)
    .where('id', '<', end)
    .orderBy('id', 'desc')
    .execute()
  let length = 0
  const kept = rows.filter(({ id, shown }) => {
    length += shown.length
    return length <= pageLength || id >= needed
  })
  return { entries: kept.reverse().map(shown), hasOlder: (kept[0]?.id ?? first) > 1 }
}

const shown = (row: { shown: string }): Entry => JSON.parse(row.shown)

const headOf = ({ activity, settings, timers, attached, readTo }: ChatState): Head => ({
  activity,
  settings,
  timers: timers.map(({ origins: _, agent: __, ...timer }) => timer),
  attached,
  readTo,
})
