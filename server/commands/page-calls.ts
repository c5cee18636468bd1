import type { Inspection } from '../../protocol/commands.ts'
import { ask, type Ending, endCall, enter, loseCall, toolOf } from '../chats/calls.ts'
import type { Chat } from '../chats/chat.ts'
import { savePage } from '../chats/pages.ts'
import type { CallRecord } from '../chats/records.ts'
import { isTimeZone } from '../config/values.ts'
import { enforce } from '../projects/enforce.ts'
import { vetPageTools } from '../tools/page-tools.ts'
import type { Handler } from './handler.ts'
import { openCall } from './open-call.ts'
import { Refusal } from './refusal.ts'

/** Time for the page to settle and report, after its own time-out. */
const reportMs = 15_000

export const page: Handler<'page'> = async ({ tab, page, timeZone, language }, { chat, db, portal }) => {
  const { tools, warnings } = vetPageTools(page.tools, portal.config, portal.key)
  await savePage(db, chat.key.id, { ...page, tools, tab })
  // Both go into the model's instructions, so only well-formed ones are kept.
  if (isTimeZone(timeZone)) chat.state.timeZone = timeZone
  if (/^[a-z]{2,3}(-[a-z\d]{2,8}){0,3}$/i.test(language)) chat.state.language = language

  if (portal.config.execution === 'server' && chat.state.settings.execution === 'server') {
    const remedy = `Set portals.${portal.key}.execution to hybrid or local in pagehand.yaml.`
    if (tools[0]) {
      warnings.push(
        `The page tool "${tools[0].name}" is registered, but execution is Server Only, so no page tool is used. ${remedy}`,
      )
    }
    if (portal.config.websiteActions)
      warnings.push(`Website actions are on, but execution is Server Only, so none is used. ${remedy}`)
  }
  return { warnings }
}

export const describe: Handler<'describe'> = ({ call: id, tab, inspection }, { chat }) => {
  const call = callFor(tab, chat, id, 'describing')
  const obstacle = obstacleTo(call, inspection)
  if (obstacle) return endCall(call, obstacle)
  call.words = wordsOf(inspection)
  ask(chat, call, toolOf(call))
}

export const claim: Handler<'claim'> = ({ call: id, tab, inspection }, { chat, portal }) => {
  const call = callFor(tab, chat, id, 'ready')
  enforce(chat, portal)
  if (call.state !== 'ready') return
  const obstacle = obstacleTo(call, inspection)
  if (obstacle) return endCall(call, obstacle)
  if (call.internal.approved && call.words !== wordsOf(inspection)) {
    return endCall(call, { state: 'not-run', cause: 'page-changed' })
  }

  const timeoutMs = portal.config.pageToolSeconds * 1000
  call.words = wordsOf(inspection)
  enter(call, 'running', chat.now + timeoutMs + reportMs)
  return { granted: { timeoutMs } }
}

export const result: Handler<'result'> = ({ call: id, tab, outcome }, { chat }) => {
  const call = callFor(tab, chat, id, 'running')
  if (outcome.status === 'done') endCall(call, { state: 'done', result: outcome.result })
  if (outcome.status === 'failed') endCall(call, { state: 'failed', detail: outcome.error })
  if (outcome.status === 'not-run') endCall(call, { state: 'not-run', cause: outcome.cause })
  if (outcome.status === 'lost') loseCall(call, outcome.cause)
}

function callFor(tab: string, chat: Chat, id: number, state: CallRecord['state']) {
  const call = openCall(chat, id, state)
  if (call.page?.tab !== tab) throw new Refusal('forbidden', `Call ${id} is not for this tab.`)
  return call
}

/** How the page differs from the one that the model saw, if it does. */
function obstacleTo(call: CallRecord, inspection: Inspection): Ending | undefined {
  const seen = toolOf(call).page
  if (inspection.url !== seen?.url) return { state: 'not-run', cause: 'page-moved' }
  if (inspection.status === 'gone') return { state: 'not-run', cause: 'tool-removed' }
  if (inspection.status === 'failed') {
    const refusal = call.page?.action ? 'page-refused' : 'bad-arguments'
    return {
      state: 'not-run',
      cause: call.internal.approved && !call.proposed ? 'page-changed' : refusal,
      detail: inspection.error,
    }
  }
  if (inspection.class !== seen.class) return { state: 'not-run', cause: 'page-changed' }
}

const wordsOf = (inspection: Inspection) => (inspection.status === 'ok' && inspection.words) || undefined
