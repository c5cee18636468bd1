import type { Chat } from '../chats/chat.ts'
import type { CallRecord } from '../chats/records.ts'
import { Refusal } from './refusal.ts'

/** The call that a command is about, if it is still in the state which that command answers. */
export function openCall(chat: Chat, id: number, state: CallRecord['state']) {
  if (id > chat.state.lastEntry) throw new Refusal('not-found', `This chat has no call ${id}.`)
  const call = chat.openCalls.find((call) => call.id === id && call.state === state)
  if (!call) throw new Refusal('too-late', `Call ${id} is not ${state}.`)
  return call
}
