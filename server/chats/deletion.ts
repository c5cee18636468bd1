import { auditAsUnknown } from '../metering/audit.ts'
import type { Chats } from './chats.ts'

/** Met by whatever was reading or changing a chat at the moment that it was deleted. */
export class ChatDeleted extends Error {
  constructor() {
    super('The chat has been deleted.')
  }
}

/** Removes a chat with its entries, steps, timers and pages. A run in progress stops, and can store nothing more. */
export async function deleteChat({ db, feed, flush }: Chats, chat: string) {
  await db.deleteFrom('chats').where('id', '=', chat).execute()
  await auditAsUnknown(db, chat)
  feed.moved(chat)
  feed.changed(chat, { dueAt: null, isWriting: false })
  await flush()
}
