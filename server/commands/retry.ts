import { retriable } from '../../protocol/retry.ts'
import { entryOf } from '../chats/entry-rows.ts'
import { readSnapshot } from '../chats/reading.ts'
import type { ReplyRecord } from '../chats/records.ts'
import { grant } from '../projects/grant.ts'
import { countMessage } from './conversation.ts'
import type { Handler } from './handler.ts'
import { Refusal } from './refusal.ts'

/** Takes back the words of the last reply, and lets its run go on from just before them. Its calls all stay. */
export const retry: Handler<'retry'> = async ({ entry, tab }, scene) => {
  const { chat, db, portal, configVersion } = scene
  await countMessage(scene)
  const { entries, head } = await readSnapshot(db, chat.key.id)
  if (retriable(entries, head)?.id !== entry) throw new Refusal('too-late', `Entry ${entry} cannot be written again.`)

  const rows = db.selectFrom('entries').selectAll().where('chat', '=', chat.key.id)
  const reply = entryOf(await rows.where('id', '=', entry).executeTakeFirstOrThrow()) as ReplyRecord
  chat.entries.push({ ...reply, state: 'stopped', text: '' })
  const { run } = await db
    .updateTable('steps')
    .set({ output: null })
    .where('chat', '=', chat.key.id)
    .where('number', '=', reply.step)
    .returning('run')
    .executeTakeFirstOrThrow()

  const heard = (await rows.where('step', '=', run).execute()).map(entryOf)
  const origins = heard.flatMap((entry) => (entry.kind === 'wake' ? entry.internal.origins : []))
  chat.state.run = { id: run, ...grant(portal, configVersion), origins }
  chat.state.tab = tab
  return {}
}
