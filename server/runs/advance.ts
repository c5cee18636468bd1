import type { Failure } from '../../protocol/chat.ts'
import { endCall, endOverdueCalls, enter, loseCall } from '../chats/calls.ts'
import type { Chat } from '../chats/chat.ts'
import { isBlocked } from '../chats/visitors.ts'
import { payForReply } from '../metering/credits.ts'
import { enforce } from '../projects/enforce.ts'
import { portalFor } from '../projects/portal.ts'
import type { Version } from '../projects/versions.ts'
import type { Database } from '../store/tables.ts'
import { limitReached } from '../webhooks/events.ts'
import { chooseRun } from './choose-run.ts'
import type { Holding, Work } from './context.ts'
import { startCalls } from './run-calls.ts'
import { beginStep } from './step.ts'

/**
 * Moves a chat on for as long as that needs no waiting. Each round decides in one transaction and then works
 * outside it, so that at any moment the stored state is all that another worker would need.
 */
export async function advance(holding: Holding) {
  const { chats, lease, versions, closing } = holding
  let hasCaughtUp = false

  const decide = async (chat: Chat, db: Database): Promise<Work | undefined> => {
    const { current } = versions
    const portalIn = ({ portals }: Version) => {
      const portal = portals.get(chat.key.portal)
      // A portal's key that has gone to another project is not this chat's portal.
      return portal?.project.key === chat.key.project ? portalFor(chat.state, portal) : undefined
    }
    const portalNow = portalIn(current)
    // Another node may have been quicker to take up the version that brings this portal.
    if (!portalNow && !hasCaughtUp) {
      hasCaughtUp = true
      return () => versions.catchUp()
    }
    recover(chat)
    endOverdueCalls(chat)
    if (!portalNow) return abandon(chat)
    enforce(chat, portalNow)
    if (chat.state.timers.length > 0 && (await isBlocked(db, chat.key.visitor))) chat.state.timers = []
    if (chat.activeCalls.length === 0) chooseRun(chat, portalNow, current.number)

    const { run } = chat.state
    if (!run || run.halted) return
    const version = versions.loaded(run.configVersion)
    if (!version) return () => versions.load(run.configVersion)
    const portal = portalIn(version) ?? portalNow
    const limit = await payForReply(chat, db, portalNow, run)
    if (chat.openCalls.length > 0) return startCalls(chat, db, { portal, portalNow }, holding)
    if (!limit) return beginStep(chat, db, portal, run, holding)
    holding.log.warn({ portal: portal.key, limit }, 'A limit held a reply back')
    halt(chat, 'limit')
    await limitReached(db, portalNow, limit)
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
  for (const call of chat.openCalls) {
    if (call.state === 'running') loseCall(call, 'interrupted')
    else endCall(call, { state: 'cancelled', cause: 'interrupted' })
  }
  halt(chat, 'internal')
}

function halt(chat: Chat, failure: Failure) {
  const { state } = chat
  state.run = {
    id: state.lastStep + 1,
    configVersion: 0,
    stepsLeft: 0,
    roundsLeft: 0,
    credits: 0,
    origins: [],
    ...state.run,
    halted: failure,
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

/** The chat's portal has left the configuration. Nothing can run, and everything is kept in case it comes back. */
function abandon(chat: Chat): undefined {
  if (chat.wantsStep || chat.openCalls.length > 0) fail(chat)
  for (const timer of chat.state.timers.filter(({ dueAt }) => dueAt <= chat.now)) {
    chat.putTimer({ ...timer, dueAt: chat.now + 3_600_000 })
  }
}
