import type { Citation, JsonObject } from '../../protocol/chat.ts'
import { endCall, enter, toolOf } from '../chats/calls.ts'
import type { Chat } from '../chats/chat.ts'
import type { CallRecord } from '../chats/records.ts'
import { payForTool, spenderOf } from '../metering/credits.ts'
import { spendCall } from '../metering/tool-calls.ts'
import { outgoing } from '../privacy/outgoing.ts'
import type { Portal } from '../projects/portal.ts'
import type { Database } from '../store/tables.ts'
import { attempt, brokenOff } from '../tools/attempt.ts'
import type { CallContext, Runner } from '../tools/tool.ts'
import { limitReached } from '../webhooks/events.ts'
import { type Holding, lookAround, untilStopped, type Work } from './context.ts'

type ServerRunner = Extract<Runner, { in: 'server' }>

/** Runs the ready capabilities here and now, and marks the ready server calls as started before they run. */
export async function startCalls(
  chat: Chat,
  db: Database,
  { portal, portalNow }: { portal: Portal; portalNow: Portal },
  holding: Holding,
): Promise<Work | undefined> {
  const ready = chat.openCalls.filter((call) => call.state === 'ready' && !call.page)
  if (ready.length === 0) return undefined

  const { toolbox, claims } = await lookAround(chat, db, portal)
  // A run keeps its version of the configuration, but not a tool that the owner has since taken away or classed anew.
  const toolboxNow = portalNow.agent === portal.agent ? toolbox : (await lookAround(chat, db, portalNow)).toolbox
  const started: [CallRecord, JsonObject, ServerRunner][] = []
  for (const call of ready) {
    const tool = toolbox.get(call.tool)
    const called = toolOf(call)
    // A source's tools can change while a card is open.
    const runs = tool?.group === called.group && tool.class === called.class ? tool.runs : undefined
    const toolNow = toolboxNow.get(call.tool)
    const isSame = toolNow?.class === tool?.class && toolNow?.group === tool?.group
    const obstacle = tool?.unavailable ?? (isSame ? toolNow?.unavailable : 'not-allowed')
    const input = toolNow ? outgoing(call.input, toolNow, chat.key.visitor) : call.input
    if (obstacle || !input) endCall(call, { state: 'not-run', cause: obstacle ?? 'personal-data' })
    else if (toolNow && runs && !(await spendCall(db, toolNow, spenderOf(chat)))) {
      endCall(call, { state: 'not-run', cause: 'hourly-limit' })
      await limitReached(db, portalNow, 'callsPerHour', toolNow.name)
    } else if (runs?.in === 'server') {
      enter(call, 'running')
      started.push([call, input, runs])
      await payForTool(chat, db, portal, tool?.credits)
    } else if (runs?.in === 'chat')
      endCall(call, await attempt(() => runs.run(call.input, { chat, toolbox, db, call })))
    else endCall(call, { state: 'not-run', cause: 'unknown-tool' })
  }

  return () =>
    untilStopped(holding, async (signal) => {
      // Every call is waited for, so that none is still running when the lease is given up.
      const outcomes = await Promise.allSettled(
        started.map((job) => runOnServer(...job, { chat: chat.key, claims, signal }, holding)),
      )
      for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason
    })
}

async function runOnServer(
  call: CallRecord,
  input: JsonObject,
  runner: ServerRunner,
  context: CallContext,
  holding: Holding,
) {
  // Only a read is cut short: a change is left to finish, so that its true result is known.
  const signal = call.class === 'read' ? context.signal : new AbortController().signal
  let citations: Citation[] | undefined
  const cite = (cited: Citation[]) => {
    citations = cited
  }
  const ending = await attempt(() =>
    runner.run(input, { ...context, signal, cite, isRead: call.class === 'read' }),
  ).catch((error) => brokenOff(toolOf(call), error, signal.aborted ? undefined : holding.log))
  if (signal.aborted) return
  await holding.chats.change(holding.lease, (chat) => {
    const open = chat.openCalls.find(({ id }) => id === call.id)
    if (open) endCall(Object.assign(open, { citations }), ending)
  })
}
