import { endCall, endOverdueCalls, enter, loseCall } from '../chats/calls.ts'
import type { Chat } from '../chats/chat.ts'
import type { WakeRecord } from '../chats/records.ts'
import type { Portal } from '../projects/assemble.ts'
import { enforce } from '../projects/enforce.ts'
import { grant } from '../projects/grant.ts'
import type { Version } from '../projects/project.ts'
import type { Database } from '../store/tables.ts'
import type { Holding, Work } from './context.ts'
import { startCalls } from './run-calls.ts'
import { beginStep } from './step.ts'

/**
 * Moves a chat on for as long as that needs no waiting. Each round decides in one transaction and then works
 * outside it, so that at any moment the stored state is all that another worker would need.
 */
export async function advance(holding: Holding) {
  const { chats, lease, project, closing } = holding
  let version = project.current

  const decide = async (chat: Chat, db: Database): Promise<Work | undefined> => {
    const { current } = project
    const portalNow = current.portals.get(chat.key.portal)
    recover(chat)
    endOverdueCalls(chat)
    if (!portalNow) return abandon(chat)
    enforce(chat, portalNow)
    if (chat.activeCalls.length === 0) chooseRun(chat, portalNow, current)

    const { run } = chat.state
    if (!run || run.halted) return
    if (run.configVersion !== version.number) {
      return async () => {
        version = await project.version(run.configVersion)
      }
    }
    const portal = version.portals.get(chat.key.portal) ?? portalNow
    return chat.openCalls.length > 0 ? startCalls(chat, db, portal, holding) : beginStep(chat, db, portal, run, holding)
  }

  while (!closing.aborted) {
    const work = await chats.change(lease, decide)
    if (!work) return
    await work()
  }
}

/** Ends the run after a fault of the server's own, in a state from which the visitor can try again. */
export function fail(chat: Chat) {
  recover(chat)
  for (const call of chat.openCalls) endCall(call, { state: 'cancelled', cause: 'interrupted' })
  const { state } = chat
  state.run = {
    id: state.lastStep + 1,
    configVersion: 0,
    stepsLeft: 0,
    roundsLeft: 0,
    origins: [],
    ...state.run,
    halted: 'internal',
  }
  for (const entry of chat.unheard) entry.step = state.lastStep + 1
}

/** Nothing is in flight between rounds, so whatever is stored as in flight was interrupted. */
function recover(chat: Chat) {
  const reply = chat.openReply
  if (reply?.state === 'writing') reply.state = 'cut'
  for (const call of chat.openCalls) {
    if (call.state !== 'running' || call.runsIn !== 'server') continue
    if (call.class === 'read') enter(call, 'ready')
    else loseCall(call, 'interrupted')
  }
}

/** Between steps: whatever the model has not heard starts a new run, and a timer fires only when none is going. */
function chooseRun(chat: Chat, portal: Portal, version: Version) {
  const { state } = chat
  const pausedCalls = chat.openCalls
  if (state.run && (state.run.stepsLeft === 0 || pausedCalls.length > 0)) state.run.halted ??= 'paused'
  if (!chat.wantsStep) fireTimer(chat)
  if (chat.unheard.length === 0) return

  const wakes = chat.unheard.filter((entry) => entry.kind === 'wake')
  for (const call of pausedCalls)
    endCall(call, { state: 'cancelled', cause: wakes.length > 0 ? 'too-many-calls' : 'visitor-wrote' })
  state.run = {
    id: state.lastStep + 1,
    ...grant(portal, version.number),
    origins: wakes.flatMap((wake) => wake.internal.origins),
  }
}

function fireTimer(chat: Chat) {
  const [timer] = chat.state.timers
  if (!timer || timer.dueAt > chat.now) return
  chat.takeTimer(timer.id)
  chat.state.wakesInARow++
  chat.add<WakeRecord>({
    kind: 'wake',
    title: timer.title,
    step: null,
    internal: { timer: timer.id, origins: timer.origins },
  })
}

/** The chat's portal has left the configuration. Nothing can run, and everything is kept in case it comes back. */
function abandon(chat: Chat): undefined {
  if (chat.wantsStep || chat.openCalls.length > 0) fail(chat)
  for (const timer of chat.state.timers.filter(({ dueAt }) => dueAt <= chat.now)) {
    chat.putTimer({ ...timer, dueAt: chat.now + 3_600_000 })
  }
}
