import type { Chats } from '../chats/chats.ts'
import { deleteChat } from '../chats/deletion.ts'
import type { Versions } from '../projects/versions.ts'
import { eraseTraces } from '../store/store.ts'

/** Leaves only the visitor's id, so that neither a limit nor a block is shaken off this way. */
export async function eraseVisitor(chats: Chats, visitor: string) {
  const { db } = chats
  for (const { id } of await db.selectFrom('chats').select('id').where('visitor', '=', visitor).execute())
    await deleteChat(chats, id)
  await db.deleteFrom('facts').where('visitor', '=', visitor).execute()
  await db.updateTable('visitors').set({ claims: null }).where('id', '=', visitor).execute()
  await eraseTraces(db)
}

/** Deletes the chats that have been idle for longer than their portal keeps them. One with a timer pending is not idle. */
export async function expireChats(chats: Chats, versions: Versions) {
  for (const { key, config, project } of versions.current.portals.values()) {
    if (!config.retentionDays) continue
    const expired = await chats.db
      .selectFrom('chats')
      .select('id')
      .where('project', '=', project.key)
      .where('portal', '=', key)
      .where('active_at', '<', Date.now() - config.retentionDays * 86_400_000)
      .where('due_at', 'is', null)
      .execute()
    for (const { id } of expired) await deleteChat(chats, id)
  }
}
