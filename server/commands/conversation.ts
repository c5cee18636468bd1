import { endCall, enter, loseCall } from '../chats/calls.ts'
import type { MessageRecord } from '../chats/records.ts'
import { grant } from '../projects/grant.ts'
import { Refusal } from './refusal.ts'
import type { Handler } from './submit.ts'

/** Messages that may wait for one answer, as they do under a mute. */
const mostWaiting = 50

export const send: Handler<'send'> = ({ id, tab, text }, { chat }) => {
  if (chat.entries.filter(({ kind }) => kind === 'message').length >= mostWaiting) {
    throw new Refusal('too-many', `${mostWaiting} messages are waiting for an answer already.`)
  }
  chat.add<MessageRecord>({ kind: 'message', text, command: id, step: null })
  chat.state.tab = tab
  chat.state.wakesInARow = 0
  if (chat.muted) return
  for (const call of chat.openCalls) {
    if (call.state === 'asking' || call.state === 'describing')
      endCall(call, { state: 'cancelled', cause: 'visitor-wrote' })
  }
}

export const stop: Handler<'stop'> = (_, { chat }) => {
  chat.state.run = undefined
  // They stay in the history, and start no run.
  for (const entry of chat.unheard) entry.step = chat.state.lastStep + 1
  for (const call of chat.openCalls) {
    if (call.state !== 'running') endCall(call, { state: 'cancelled', cause: 'stopped' })
    // A change that the server has begun is left to finish, so that its true result is known.
    else if (call.runsIn === 'page' || call.class === 'read') loseCall(call, 'stopped')
  }
}

export const resume: Handler<'resume'> = ({ tab }, { chat, portal, configVersion }) => {
  const { run } = chat.state
  if (!run?.halted) return
  // The current configuration, because the owner may have mended what made the run fail.
  chat.state.run = { ...run, halted: undefined, ...grant(portal, configVersion) }
  const paused = chat.openCalls.filter((call) => call.state === 'paused')
  for (const call of paused) enter(call, 'ready')
  if (paused.length > 0) chat.state.run.roundsLeft--
  chat.state.tab = tab
}

export const read: Handler<'read'> = ({ entry }, { chat: { state } }) => {
  state.readTo = Math.max(state.readTo, Math.min(entry, state.lastEntry))
}

export const cancelTimer: Handler<'cancel-timer'> = ({ timer }, { chat }) => {
  if (!chat.takeTimer(timer)) throw new Refusal('too-late', 'This chat has no such pending timer.')
}
