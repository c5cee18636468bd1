import { hash, randomUUID } from 'node:crypto'
import type { Database } from '../store/tables.ts'

/** Only a token's hash is stored, so a copy of the database opens no chat. */
const hashOf = (token: string) => hash('sha256', token, 'base64url')

export async function findVisitor(db: Database, project: string, token: string) {
  const visitor = await db
    .selectFrom('visitors')
    .select('id')
    .where('project', '=', project)
    .where('token_hash', '=', hashOf(token))
    .executeTakeFirst()
  return visitor?.id
}

export async function findOrAddVisitor(db: Database, project: string, token: string) {
  const { id } = await db
    .insertInto('visitors')
    .values({ id: randomUUID(), project, token_hash: hashOf(token), created_at: Date.now() })
    .onConflict((conflict) => conflict.columns(['project', 'token_hash']).doUpdateSet({ project }))
    .returning('id')
    .executeTakeFirstOrThrow()
  return id
}
