import type { Action, Command, Receipt } from '../../protocol/commands.ts'
import type { Chats } from '../chats/chats.ts'
import { isBlocked } from '../chats/visitors.ts'
import { storageOf } from '../metering/allowances.ts'
import { enforce } from '../projects/enforce.ts'
import { portalFor } from '../projects/portal.ts'
import { add } from '../store/counters.ts'
import { detach } from './attach.ts'
import { answer, approve, checkCorrection, decline } from './cards.ts'
import { cancelTimer, read, resume, send, stop } from './conversation.ts'
import type { Handler, Scene } from './handler.ts'
import { claim, describe, page, result } from './page-calls.ts'
import { Refusal } from './refusal.ts'
import { retry } from './retry.ts'
import { forget, setting } from './settings.ts'

const handlers: { [Type in Action['type']]: Handler<Type> } = {
  send,
  stop,
  resume,
  retry,
  read,
  'cancel-timer': cancelTimer,
  approve,
  decline,
  answer,
  choose: setting,
  tick: setting,
  disallow: setting,
  detach,
  forget,
  page,
  describe,
  claim,
  result,
}

/** Each of these gives the model a turn, and most can carry the visitor's words to it. */
const notWhileBlocked = new Set<Action['type']>(['send', 'resume', 'retry', 'answer', 'approve', 'decline'])

/** Stores what a command changes, once. It calls no model and no tool: a worker goes on from the stored state. */
export async function submit(
  chats: Chats,
  chatId: string,
  command: Command,
  where: Omit<Scene, 'chat' | 'db' | 'misfit'>,
) {
  const misfit = await checkCorrection(chats.db, chatId, command, where.address ?? chatId)
  return chats.change(chatId, async (chat, db): Promise<Receipt> => {
    const key = { chat: chatId, id: command.id }
    const repeated = await db
      .selectFrom('commands')
      .select('receipt')
      .where((row) => row.and(key))
      .executeTakeFirst()
    if (repeated) return JSON.parse(repeated.receipt)

    if (notWhileBlocked.has(command.type) && (await isBlocked(db, chat.key.visitor)))
      throw new Refusal('blocked', 'This visitor is blocked.')

    const storage = storageOf({ ...chat.key, address: where.address }, where.portal.config.limits)
    const kilobytes = Math.ceil(Buffer.byteLength(JSON.stringify(command)) / 1_000)
    if ((await add(db, storage, kilobytes)) > storage.limit) throw Refusal.overLimit(storage.setting)

    const portal = portalFor(chat.state, where.portal)
    const handle = handlers[command.type] as Handler<Action['type']>
    const receipt = (await handle(command, { ...where, chat, db, misfit, portal })) ?? {}
    enforce(chat, portal)
    await db
      .insertInto('commands')
      .values({ ...key, receipt: JSON.stringify(receipt) })
      .execute()
    return receipt
  })
}
