import { isDeepStrictEqual } from 'node:util'
import type { Command } from '../../protocol/commands.ts'
import { canBeAllowed } from '../../protocol/policy.ts'
import { endCall, enter, toolOf } from '../chats/calls.ts'
import type { Chat } from '../chats/chat.ts'
import { readEntry } from '../chats/reading.ts'
import type { Database } from '../store/tables.ts'
import { misfitOf } from '../tools/checker.ts'
import type { Handler } from './handler.ts'
import { openCall } from './open-call.ts'
import { Refusal } from './refusal.ts'

/** Checks corrected arguments ahead of the transaction. An open card's schema never changes. */
export async function checkCorrection(db: Database, chat: string, command: Command, asker: string) {
  if (command.type !== 'approve' || !command.input) return undefined
  const entry = await readEntry(db, chat, command.call)
  if (entry?.kind === 'call' && entry.card) return misfitOf(entry.card.schema, command.input, asker)
  return { message: 'No card was open for these arguments.', fields: [] }
}

export const approve: Handler<'approve'> = ({ call: id, input, allow }, { chat, misfit }) => {
  const call = openCard(chat, id)
  const tool = toolOf(call)
  if (call.runsIn === 'visitor') throw new Refusal('bad-request', 'A question takes an answer, not an approval.')
  if (input && !isDeepStrictEqual(input, call.input)) {
    if (misfit) throw new Refusal('bad-arguments', misfit.message, misfit.fields)
    call.proposed = call.input
    call.input = input
  }
  const { allowed } = chat.state.settings
  if (allow && canBeAllowed(tool) && !allowed.includes(tool.name)) allowed.push(tool.name)
  call.internal.approved = true
  enter(call, 'ready')
}

export const decline: Handler<'decline'> = ({ call: id, reason }, { chat }) => {
  const call = openCard(chat, id)
  call.note = reason?.trim() || undefined
  endCall(call, { state: 'declined' })
}

export const answer: Handler<'answer'> = ({ call: id, text }, { chat }) => {
  const call = openCard(chat, id)
  if (call.runsIn !== 'visitor') throw new Refusal('bad-request', 'A card takes an approval, not an answer.')
  call.note = text
  endCall(call, { state: 'done', result: JSON.stringify({ answer: text }) })
}

function openCard(chat: Chat, id: number) {
  const call = openCall(chat, id, 'asking')
  // A worker may not have come by yet.
  if ((call.expiresAt ?? 0) <= chat.now) throw new Refusal('too-late', `Call ${id} has expired.`)
  return call
}
