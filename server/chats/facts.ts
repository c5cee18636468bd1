import type { Database, Tables } from '../store/tables.ts'
import type { ChatKey } from './chat.ts'

/** What is kept about a visitor across their chats: a memory under its id, a variable, or a segment that they are in. */
export type Fact = Pick<Tables['facts'], 'kind' | 'name' | 'value'>

export const factsOf = (db: Database, visitor: string): Promise<Fact[]> =>
  db
    .selectFrom('facts')
    .select(['kind', 'name', 'value'])
    .where('visitor', '=', visitor)
    .orderBy('set_at')
    .orderBy('name')
    .execute()

export async function setFact(
  db: Database,
  { visitor, id: chat }: Pick<ChatKey, 'visitor' | 'id'>,
  { kind, name, value }: Fact,
) {
  // PostgreSQL's text cannot hold a NUL.
  const news = { value: value.replaceAll('\0', ''), chat, set_at: Date.now() }
  await db
    .insertInto('facts')
    .values({ visitor, kind, name, ...news })
    .onConflict((conflict) => conflict.columns(['visitor', 'kind', 'name']).doUpdateSet(news))
    .execute()
}

/** Whether there was one. */
export async function dropFact(db: Database, visitor: string, { kind, name }: Omit<Fact, 'value'>) {
  const key = { visitor, kind, name: name.replaceAll('\0', '') }
  return Boolean(
    await db
      .deleteFrom('facts')
      .where((row) => row.and(key))
      .returning('name')
      .executeTakeFirst(),
  )
}

/** What was learnt in a chat goes along with it to another visitor. */
export async function moveFacts(db: Database, chat: string, from: string, to: string) {
  const moved = await db
    .deleteFrom('facts')
    .where('visitor', '=', from)
    .where('chat', '=', chat)
    .returningAll()
    .execute()
  for (const fact of moved) await setFact(db, { visitor: to, id: chat }, fact)
}
