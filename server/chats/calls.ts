/**
 * The life of a call:
 *
 *   paused → describing → asking → ready → running → ended
 *
 * It may enter at any of the first four, and end from any. `endCall` is the only way to end one.
 */
import { type Cause, type EndState, hasEnded } from '../../protocol/chat.ts'
import { limits } from '../../protocol/limits.ts'
import { canBeAllowed, decide } from '../../protocol/policy.ts'
import type { Chat } from './chat.ts'
import { clip } from './clip.ts'
import type { CalledTool, CallRecord } from './records.ts'

/** How long a tab has to describe or claim a call; enough for a page load in between. */
export const tabMs = 15_000

/** What the model is told. The visitor reads the same causes from the widget's catalogue. */
const reasons: Record<Cause, string> = {
  'not-allowed': 'The site owner does not allow this tool.',
  mode: "The chat's mode does not allow this tool. The visitor can change the mode under Tools.",
  execution: "The chat's execution setting leaves this tool out. The visitor can change it under Tools.",
  'switched-off': 'This tool is switched off in this chat.',
  unreachable: 'The service behind this tool cannot be reached.',
  'needs-sign-in': 'This tool works only for a visitor who is signed in.',
  'no-page': 'The page that this call was meant for is not open.',
  'unknown-tool': 'There is no tool of this name now.',
  'bad-arguments': "The arguments do not fit the tool's schema.",
  'too-many-calls': 'There were too many calls.',
  'hourly-limit': 'This tool has reached its limit for this hour. Tell the visitor to try later.',
  'personal-data': 'This service may not be sent e-mail addresses, or phone, card or bank numbers. Leave them out.',
  stopped: 'The visitor pressed Stop.',
  'visitor-wrote': 'The visitor wrote a new message instead.',
  'page-moved': 'The visitor is no longer on the page that this call was meant for.',
  'page-changed': 'The page changed, so the call would no longer do what it said.',
  'page-refused': 'Nothing was done.',
  'tool-removed': 'The page no longer offers this tool.',
  'timed-out': 'No answer came in time.',
  interrupted: 'The server stopped while the call was running.',
}

const advice: Partial<Record<EndState, string>> = {
  declined: 'The visitor declined. Do not try it again unless they ask.',
  expired: 'The visitor did not answer in time, so nothing was done.',
  unknown: 'It may or may not have taken effect. Check before you repeat it, or say so.',
}

export type Ending =
  { state: 'done'; result: string } | { state: Exclude<EndState, 'done'>; cause?: Cause; detail?: string }

export function endCall(call: CallRecord, ending: Ending) {
  if (hasEnded(call)) throw new Error(`Call ${call.id} has a result already`)
  enter(call, ending.state)
  if (call.internal.tool) call.internal.tool.schema = {}
  const corrected = call.proposed && { corrected_arguments: call.input }
  if (ending.state === 'done') {
    const result = clip(ending.result, limits.result) || 'null'
    call.internal.result = corrected
      ? JSON.stringify({ status: 'done', ...corrected, result: unquoted(result) })
      : result
    return
  }
  call.cause = ending.cause
  const reason = reasonOf(ending)
  const said = call.note && { visitor_said: call.note }
  call.internal.result = JSON.stringify({ status: ending.state, reason, ...said, ...corrected })
}

export const reasonOf = ({ state, cause, detail }: Exclude<Ending, { state: 'done' }>) =>
  [cause && reasons[cause], detail && clip(detail, limits.note), advice[state]].filter(Boolean).join(' ')

/** Ends a call that started and gave no answer. Only a read is known to have changed nothing. */
export function loseCall(call: CallRecord, cause: Cause) {
  const harmless = cause === 'timed-out' ? 'failed' : 'cancelled'
  endCall(call, { state: call.class === 'read' ? harmless : 'unknown', cause })
}

/** Holds a call that has not started to the policy, under the settings as they are now. */
export function admit(chat: Chat, call: CallRecord, tool: CalledTool) {
  const decision = decide(tool, chat.state.settings)
  if (decision.verdict === 'refuse') return endCall(call, { state: 'not-run', cause: decision.reason })
  if (call.card) call.card.canAllow = canBeAllowed(tool)

  if (call.state === 'ready') {
    const asks = call.runsIn === 'visitor' || (decision.verdict === 'ask' && !call.internal.approved)
    if (asks && tool.page?.describes) enter(call, 'describing', chat.now + tabMs)
    else if (asks) ask(chat, call, tool)
    else if (call.page) call.internal.deadline ??= chat.now + tabMs
  }
  if (call.page && call.state !== 'asking') waitForTurn(chat, call)
}

/** A tab serves its calls one at a time, so one's time cannot run out while another is running. */
function waitForTurn(chat: Chat, { page, internal }: CallRecord) {
  const running = chat.openCalls.find((other) => other.state === 'running' && other.page?.tab === page?.tab)
  if (running?.internal.deadline && internal.deadline) internal.deadline = running.internal.deadline + tabMs
}

export function ask(chat: Chat, call: CallRecord, tool: CalledTool) {
  enter(call, 'asking', chat.now + tool.approvalMs)
  call.expiresAt = call.internal.deadline
  if (call.runsIn === 'visitor') return
  call.card = { description: tool.description, schema: tool.schema, canAllow: canBeAllowed(tool) }
}

export function enter(call: CallRecord, state: CallRecord['state'], deadline?: number) {
  call.state = state
  call.internal.deadline = deadline
  call.card = undefined
  call.expiresAt = undefined
}

/** Ends the calls that have waited too long for the visitor or for their tab. */
export function endOverdueCalls(chat: Chat) {
  for (const call of chat.openCalls) {
    if (call.internal.deadline === undefined || call.internal.deadline > chat.now) continue
    if (call.state === 'asking') endCall(call, { state: 'expired' })
    else if (call.state === 'running') loseCall(call, 'timed-out')
    else endCall(call, { state: 'not-run', cause: 'no-page' })
  }
}

/** For a tab that has been closed. */
export function loseCallsOf(tab: string, chat: Chat) {
  for (const call of chat.openCalls.filter(({ page }) => page?.tab === tab)) {
    if (call.state === 'running') loseCall(call, 'page-moved')
    else if (call.state !== 'asking') endCall(call, { state: 'not-run', cause: 'no-page' })
  }
}

/** An open call always has its tool: one without ends as it is made. */
export const toolOf = (call: CallRecord) => call.internal.tool as CalledTool

function unquoted(result: string): unknown {
  try {
    return JSON.parse(result)
  } catch {
    return result
  }
}
