import { randomUUID } from 'node:crypto'
import type { PortalConfig } from '../config/schema.ts'
import { audit } from '../metering/audit.ts'
import type { Store } from '../store/store.ts'
import type { Database } from '../store/tables.ts'
import { transact } from '../store/transact.ts'
import { Chat, type ChatKey } from './chat.ts'
import { ChatDeleted } from './deletion.ts'
import { entryOf, rowOf } from './entry-rows.ts'
import type { Feed } from './feed.ts'
import { type Lease, LeaseLost } from './leases.ts'
import type { ChatState, EntryRecord } from './records.ts'

type Start = Pick<PortalConfig, 'mode' | 'execution' | 'maskPersonalData'>

/** The one way to write to a chat. */
export class Chats {
  readonly db: Database
  readonly feed: Feed

  readonly flush: Store['flush']

  constructor({ db, flush }: Store, feed: Feed) {
    this.db = db
    this.flush = flush
    this.feed = feed
  }

  /** The visitor's chat with that id or their latest, made if there is none. Undefined if the id is another's. */
  async open(wanted: Omit<ChatKey, 'id'> & { id?: string }, start: Start) {
    return (
      (await this.find(wanted)) ??
      this.db.transaction().execute(async (db) => {
        // With the visitor locked, two tabs that both ask for a first chat get the same one.
        await db.updateTable('visitors').set({ project: wanted.project }).where('id', '=', wanted.visitor).execute()
        return (await this.find(wanted, db)) ?? create(db, { ...wanted, id: wanted.id ?? randomUUID() }, start)
      })
    )
  }

  /** The id of the visitor's chat with that id or, without one, of their latest. */
  async find({ id, portal, visitor }: Pick<ChatKey, 'portal' | 'visitor'> & { id?: string }, db = this.db) {
    const theirs = db.selectFrom('chats').select('id').where('visitor', '=', visitor).where('portal', '=', portal)
    const query = id === undefined ? theirs.orderBy('active_at', 'desc').limit(1) : theirs.where('id', '=', id)
    return (await query.executeTakeFirst())?.id
  }

  /**
   * Runs `edit` on the locked chat, commits what it changed, and only then tells the feed.
   * A worker passes its lease, and can write nothing once that has gone to another.
   */
  async change<Result>(target: string | Lease, edit: (chat: Chat, db: Database) => Result | Promise<Result>) {
    const { result, chat, changed } = await transact(this.db, async (db) => {
      const { chat, seq } = await lock(db, target)
      const before = { state: JSON.stringify(chat.state), entries: chat.entries.map((entry) => JSON.stringify(entry)) }
      const result = await edit(chat, db)

      chat.state.activity = chat.activity
      const state = JSON.stringify(chat.state)
      const touched = chat.entries.filter((entry, index) => JSON.stringify(entry) !== before.entries[index])
      const changed = state !== before.state || touched.length > 0
      if (changed) await save(db, chat, state, touched, seq + 1)
      return { result, chat, changed }
    })
    const news = { dueAt: chat.dueAt, isWriting: chat.openReply?.state === 'writing' }
    if (changed) await this.flush().finally(() => this.feed.changed(chat.key.id, news))
    return result
  }
}

async function create(db: Database, key: ChatKey, { mode, execution, maskPersonalData }: Start) {
  const now = Date.now()
  const state: ChatState = {
    settings: { mode, execution, ticks: {}, allowed: [], masks: maskPersonalData },
    activity: { status: 'idle' },
    timers: [],
    attached: [],
    readTo: 0,
    lastEntry: 0,
    lastStep: 0,
    recentRuns: [],
    wakesInARow: 0,
    timeZone: 'UTC',
    language: 'en',
  }
  const made = await db
    .insertInto('chats')
    .values({ ...key, seq: 0, state: JSON.stringify(state), lease_until: 0, created_at: now, active_at: now })
    .onConflict((conflict) => conflict.doNothing())
    .returning('id')
    .executeTakeFirst()
  return made?.id
}

async function lock(db: Database, target: string | Lease) {
  const id = typeof target === 'string' ? target : target.chat
  // An update that changes nothing is the row lock that both databases have.
  const row = await db
    .updateTable('chats')
    .set((chats) => ({ seq: chats.ref('seq') }))
    .where('id', '=', id)
    .returning(['project', 'portal', 'visitor', 'seq', 'state', 'lease'])
    .executeTakeFirstOrThrow(() => (typeof target === 'string' ? new ChatDeleted() : new LeaseLost()))
  const { seq, state, lease, ...key } = row
  if (typeof target !== 'string' && lease !== target.token) throw new LeaseLost()

  const open = await db.selectFrom('entries').selectAll().where('chat', '=', id).where('open', '=', 1).execute()
  const entries = open.map(entryOf).sort((a, b) => a.id - b.id)
  return { chat: new Chat({ id, ...key }, JSON.parse(state), entries), seq }
}

async function save(db: Database, chat: Chat, state: string, touched: EntryRecord[], seq: number) {
  const added = (kind: EntryRecord['kind']) => chat.entries.findLast((entry) => entry.kind === kind)?.at
  await db
    .updateTable('chats')
    .set({
      seq,
      state,
      due_at: chat.dueAt,
      written_at: added('message'),
      active_at: added('reply') ?? added('message'),
    })
    .where('id', '=', chat.key.id)
    .execute()
  for (const entry of touched) {
    if (entry.kind === 'call') await audit(db, chat, entry)
    const row = rowOf(entry, chat.key.id, seq)
    const { open, step, shown, internal } = row
    await db
      .insertInto('entries')
      .values(row)
      .onConflict((conflict) => conflict.columns(['chat', 'id']).doUpdateSet({ seq, open, step, shown, internal }))
      .execute()
  }
}
