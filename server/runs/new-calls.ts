import { decide } from '../../protocol/policy.ts'
import { admit, endCall } from '../chats/calls.ts'
import type { Chat } from '../chats/chat.ts'
import type { CalledTool, CallRecord } from '../chats/records.ts'
import type { Answer } from '../models/stream.ts'
import { outgoing } from '../privacy/outgoing.ts'
import type { Agent } from '../projects/portal.ts'
import { fitsInCall, misfitOf } from '../tools/checker.ts'
import { isObject, withOwnKeys } from '../tools/schemas.ts'
import type { Tool } from '../tools/tool.ts'
import type { Toolbox } from '../tools/toolbox.ts'

const mostCallsInStep = 32

export type CheckedCall = Answer['calls'][number] & { misfit?: string }

/** Checks each call's arguments, ahead of the transaction that records it. */
export function checkCalls(asked: Answer['calls'], toolbox: Toolbox, asker: string) {
  const check = async (call: Answer['calls'][number], index: number): Promise<CheckedCall> => {
    const tool = toolbox.get(call.name)
    if (!tool || index >= mostCallsInStep) return call
    const input = isObject(call.input) ? withOwnKeys(call.input, tool.schema) : call.input
    return { ...call, input, misfit: (await misfitOf(tool.schema, input, asker))?.message }
  }
  return Promise.all(asked.map(check))
}

/** Records what a model asked for in one step. Each call is refused, put to the visitor, or made ready. */
export function addCalls(chat: Chat, step: number, asked: CheckedCall[], toolbox: Toolbox, agent: Agent) {
  // What the visitor wrote while the model was at work may well be "no, wait".
  const visitorWrote = chat.unheard.length > 0
  const isOutOfRounds = chat.state.run?.roundsLeft === 0

  for (const [index, { callId, name, input, misfit }] of asked.entries()) {
    const tool = toolbox.get(name)
    const called = tool && calledTool(tool, agent)
    const call = chat.add<CallRecord>({
      kind: 'call',
      state: isOutOfRounds && tool?.takesRound ? 'paused' : 'ready',
      tool: name.slice(0, 128),
      title: tool?.title ?? name.slice(0, 128),
      isBuiltIn: tool?.origin === 'capability' || undefined,
      class: tool?.class ?? 'unclassified',
      runsIn: tool?.runs.in ?? 'server',
      input: fitsInCall(input) ? input : {},
      page: tool?.runs.in === 'page' ? { tab: tool.runs.tab, name: tool.ownName, action: tool.runs.action } : undefined,
      step,
      internal: { callId, tool: called },
    })

    if (!called) endCall(call, { state: 'not-run', cause: 'unknown-tool' })
    else if (index >= mostCallsInStep) {
      endCall(call, { state: 'not-run', cause: 'too-many-calls', detail: `Make at most ${mostCallsInStep} at once.` })
    } else if (visitorWrote) endCall(call, { state: 'cancelled', cause: 'visitor-wrote' })
    else if (changesPage(call) && chat.openCalls.some((other) => other !== call && changesPage(other))) {
      endCall(call, { state: 'not-run', cause: 'too-many-calls', detail: 'Act on the page one call at a time.' })
    } else if (misfit && decide(called, chat.state.settings).verdict !== 'refuse') {
      // A refused tool gives away nothing of its schema.
      endCall(call, { state: 'not-run', cause: 'bad-arguments', detail: misfit })
    } else if (tool && !outgoing(call.input, tool, chat.key.visitor))
      endCall(call, { state: 'not-run', cause: 'personal-data' })
    else admit(chat, call, called)
  }
}

/** Two cards at once could be answered in either order, and a form submitted before it is filled in. */
const changesPage = (call: CallRecord) => !!call.page?.action && call.class !== 'read'

function calledTool(tool: Tool, agent: Agent): CalledTool {
  const { name, ownName, memberName, description, schema, origin, group, startsOn, rule, unavailable, runs } = tool
  const facts = { name, class: tool.class, origin, group, startsOn, rule, unavailable }
  const page = runs.in === 'page' ? { url: runs.url, class: runs.pageClass, describes: runs.describes } : undefined
  return { ...facts, ownName, memberName, description, schema, page, approvalMs: agent.config.approvalSeconds * 1000 }
}
