import { endCall, enter, loseCall } from '../chats/calls.ts'
import type { MessageRecord } from '../chats/records.ts'
import { startStep } from '../chats/steps.ts'
import { sentFile } from '../files/files.ts'
import { creditsOf, messagesOf } from '../metering/allowances.ts'
import { spenderOf } from '../metering/credits.ts'
import { grant } from '../projects/grant.ts'
import { spend, usedUp } from '../store/counters.ts'
import { chatStarted } from '../webhooks/events.ts'
import type { Handler, Scene } from './handler.ts'
import { Refusal } from './refusal.ts'

/** Messages that may wait for one answer, as they do under a mute. */
const mostWaiting = 50

export const send: Handler<'send'> = async ({ id, tab, text }, scene) => {
  const { chat } = scene
  await countMessage(scene)
  if (chat.entries.filter(({ kind }) => kind === 'message').length >= mostWaiting) {
    throw new Refusal('too-many', `${mostWaiting} messages are waiting for an answer already.`)
  }
  const message = chat.add<MessageRecord>({ kind: 'message', text, command: id, step: null })
  if (chat.state.attached.length > 0) {
    message.files = chat.state.attached.splice(0)
    message.internal = { files: await Promise.all(message.files.map((file) => sentFile(scene.db, chat.key.id, file))) }
    chat.state.hasLongDocuments ||= message.internal.files.some(({ isCut }) => isCut)
  }
  chat.state.tab = tab
  chat.state.wakesInARow = 0
  if (message.id === 1) await chatStarted(scene.db, scene.portal, chat)
  if (chat.muted) return
  for (const call of chat.openCalls) {
    if (call.state === 'asking' || call.state === 'describing')
      endCall(call, { state: 'cancelled', cause: 'visitor-wrote' })
  }
}

const stoppedNote =
  '<context>{"visitor_pressed":"Stop, so leave what was unfinished above, unless they ask for it again"}</context>'

export const stop: Handler<'stop'> = async (_, { chat, db, portal, configVersion }) => {
  const { state, unheard } = chat
  if (!state.run && unheard.length === 0) return
  // Steps without a model turn: what was never heard stays in the history, and after it the Stop.
  const run = state.run?.id ?? state.lastStep + 1
  const step = {
    chat: chat.key.id,
    run,
    config_version: configVersion,
    agent: portal.agent.key,
    model: '',
    created_at: chat.now,
  }
  await startStep(db, { ...step, number: ++state.lastStep, note: null })
  for (const entry of unheard) entry.step = state.lastStep
  await startStep(db, { ...step, number: ++state.lastStep, note: stoppedNote })
  state.run = undefined
  for (const call of chat.openCalls) {
    if (call.state !== 'running') endCall(call, { state: 'cancelled', cause: 'stopped' })
    // A change that the server has begun is left to finish, so that its true result is known.
    else if (call.runsIn === 'page' || call.class === 'read') loseCall(call, 'stopped')
  }
}

export const resume: Handler<'resume'> = async ({ tab }, scene) => {
  const { chat, portal, configVersion } = scene
  const { run } = chat.state
  if (!run?.halted) return
  await countMessage(scene)
  // The current configuration, because the owner may have mended what made the run fail.
  // Steps are granted with a credit, so a Retry that has been paid for goes on with those that it had left.
  const isPaid = run.halted !== 'paused' && run.credits > 0
  const granted = isPaid ? { configVersion } : grant(portal, configVersion)
  chat.state.run = { ...run, ...granted, halted: undefined, isContinued: run.halted === 'paused' }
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

/** Refuses at once, while the visitor still has their words, what would only meet a limit later. */
export async function countMessage({ chat, db, portal, address }: Scene) {
  chat.state.address = address
  const [who, { limits }] = [spenderOf(chat), portal.config]
  const obstacle = (await usedUp(db, creditsOf(who, limits))) ?? (await spend(db, messagesOf(who, limits)))
  if (obstacle) throw Refusal.overLimit(obstacle.setting)
}
