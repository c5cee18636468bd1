import { hash, randomUUID } from 'node:crypto'
import type { JsonObject } from '../../protocol/chat.ts'
import type { Database } from '../store/tables.ts'
import { moveFacts } from './facts.ts'

/** Who is asking: a browser's own token, and the site's verified word if the visitor is signed in. */
export interface Credentials {
  project: string
  portal: string
  token: string
  claims?: JsonObject & { id: string }
}

/** How recently an anonymous chat must have been used to go along on signing in. */
const inProgressMs = 30 * 60_000

/**
 * Only a token's hash is stored, so a copy of the database opens no chat.
 * A subject is a portal's own, since each portal may have another signer.
 */
const keyOf = ({ portal, token, claims }: Credentials) =>
  claims
    ? (['subject', `${portal} ${claims.id}`] as const)
    : (['token_hash', hash('sha256', token, 'base64url')] as const)

/** Also keeps an identified visitor's claims as the newest token has them. */
export async function findVisitor(db: Database, credentials: Credentials) {
  const [column, value] = keyOf(credentials)
  const visitor = await db
    .selectFrom('visitors')
    .select(['id', 'claims'])
    .where('project', '=', credentials.project)
    .where(column, '=', value)
    .executeTakeFirst()
  const claims = credentials.claims ? JSON.stringify(credentials.claims) : null
  if (visitor && visitor.claims !== claims)
    await db.updateTable('visitors').set({ claims }).where('id', '=', visitor.id).execute()
  return visitor?.id
}

export async function addVisitor(db: Database, credentials: Credentials) {
  const [column, value] = keyOf(credentials)
  await db
    .insertInto('visitors')
    .values({ id: randomUUID(), project: credentials.project, [column]: value, created_at: Date.now() })
    .onConflict((conflict) => conflict.doNothing())
    .execute()
  return (await findVisitor(db, credentials)) as string
}

/** Gives an identified visitor the chat that this browser has just had anonymously, and returns its id. */
export async function adoptChat(db: Database, credentials: Credentials, visitor: string) {
  const anonymous = await findVisitor(db, { ...credentials, claims: undefined })
  if (!anonymous) return undefined
  const inProgress = db
    .selectFrom('chats')
    .select('id')
    .where('visitor', '=', anonymous)
    .where('portal', '=', credentials.portal)
    .where('written_at', '>', Date.now() - inProgressMs)
    .orderBy('written_at', 'desc')
    .limit(1)
  const adopted = await db
    .updateTable('chats')
    .set({ visitor })
    .where('id', 'in', inProgress)
    .returning('id')
    .executeTakeFirst()
  if (adopted) await moveFacts(db, adopted.id, anonymous, visitor)
  return adopted?.id
}

/** Undefined for an anonymous visitor. */
export async function claimsOf(db: Database, visitor: string): Promise<JsonObject | undefined> {
  const row = await db.selectFrom('visitors').select('claims').where('id', '=', visitor).executeTakeFirst()
  return row?.claims ? JSON.parse(row.claims) : undefined
}

/** With no reason, lifts the block. */
export async function block(db: Database, visitor: string, reason: string | null) {
  const news = { blocked_at: reason === null ? null : Date.now(), block_reason: reason?.replaceAll('\0', '') ?? null }
  await db.updateTable('visitors').set(news).where('id', '=', visitor).execute()
}

export async function isBlocked(db: Database, visitor: string) {
  return Boolean(
    (await db.selectFrom('visitors').select('blocked_at').where('id', '=', visitor).executeTakeFirst())?.blocked_at,
  )
}

/** How the owner names a visitor: `PORTAL:ID`, or `anonymous:ID`. */
export const labelOf = ({ id, subject }: { id: string; subject: string | null }) =>
  subject?.replace(' ', ':') ?? `anonymous:${id}`
