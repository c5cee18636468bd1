import { randomUUID } from 'node:crypto'
import type { SelectQueryBuilder } from 'kysely'
import { isPostgres } from '../store/store.ts'
import type { Database, Tables } from '../store/tables.ts'

/** The right to advance one chat. It lapses unless renewed, which is how a crashed node's work is taken over. */
export interface Lease {
  chat: string
  token: string
}

export class LeaseLost extends Error {}

export const leaseMs = 10_000

/** Takes up to `count` chats that are due and that nobody holds, longest due first. */
export async function takeLeases(db: Database, count: number): Promise<Lease[]> {
  const now = Date.now()
  const token = randomUUID()
  const due = db
    .selectFrom('chats')
    .select('id')
    .where('due_at', '<=', now)
    .where('lease_until', '<=', now)
    .orderBy('due_at')
    .limit(count)
  const taken = await db
    .updateTable('chats')
    .set({ lease: token, lease_until: now + leaseMs })
    .where('id', 'in', unlessLocked(db, due))
    .where('lease_until', '<=', now)
    .returning('id')
    .execute()
  return taken.map(({ id }) => ({ chat: id, token }))
}

/** A chat that is locked just now is left for the next time, so that one stalled writer cannot cost all their leases. */
export async function renewLeases(db: Database, leases: Lease[]) {
  if (leases.length === 0) return
  const [chats, tokens] = [leases.map(({ chat }) => chat), leases.map(({ token }) => token)]
  const held = db.selectFrom('chats').select('id').where('id', 'in', chats).where('lease', 'in', tokens)
  await db
    .updateTable('chats')
    .set({ lease_until: Date.now() + leaseMs })
    .where('id', 'in', unlessLocked(db, held))
    .execute()
}

const unlessLocked = (db: Database, chats: SelectQueryBuilder<Tables, 'chats', { id: string }>) =>
  isPostgres(db) ? chats.forUpdate().skipLocked() : chats

/** For the only node of a store, as it starts: whoever held a lease is dead, and need not be waited for. */
export async function voidLeases(db: Database) {
  await db.updateTable('chats').set({ lease: null, lease_until: 0 }).where('lease', 'is not', null).execute()
}

export async function releaseLease(db: Database, { chat, token }: Lease) {
  await db
    .updateTable('chats')
    .set({ lease: null, lease_until: 0 })
    .where('id', '=', chat)
    .where('lease', '=', token)
    .execute()
}
