import { randomUUID } from 'node:crypto'
import type { Logger } from 'pino'
import type { JsonObject } from '../../protocol/chat.ts'
import { limits } from '../../protocol/limits.ts'
import { type Ending, reasonOf } from '../chats/calls.ts'
import { clip } from '../chats/clip.ts'
import { clientPortal, writeAudit } from '../metering/audit.ts'
import { spendCall } from '../metering/tool-calls.ts'
import { outgoing } from '../privacy/outgoing.ts'
import type { Store } from '../store/store.ts'
import { attempt, brokenOff } from '../tools/attempt.ts'
import { misfitOf } from '../tools/checker.ts'
import type { Tool } from '../tools/tool.ts'
import { limitReached } from '../webhooks/events.ts'
import { type Client, decisionOn } from './offer.ts'

const unapproved = {
  state: 'not-run',
  cause: 'needs-approval',
  detail: 'This tool asks first. Once someone has approved it, send the header Pagehand-Approved-By.',
} as const

export type Outcome =
  { status: 'done'; result: string } | { status: Exclude<Ending['state'], 'done'>; cause?: string; reason: string }

/** Runs a tool without an agent, through the same policy, checks, limits and audit as a chat's call. */
export async function execute(
  tool: Tool,
  input: unknown,
  client: Client,
  { db, flush }: Pick<Store, 'db' | 'flush'>,
  log: Logger,
): Promise<Outcome> {
  const { project, claims, approvedBy } = client
  const chat = { id: `api-${randomUUID()}`, project: project.key, portal: clientPortal, visitor: claims?.id ?? '' }
  const decision = decisionOn(tool, client)
  const entry = {
    call: 1,
    asked_at: Date.now(),
    tool: tool.name,
    class: tool.class,
    approved_by: (decision.verdict === 'ask' && approvedBy) || null,
  }

  async function run(): Promise<Ending | typeof unapproved> {
    if (decision.verdict === 'refuse') return { state: 'not-run', cause: decision.reason }
    const misfit = await misfitOf(tool.schema, input, `api ${project.key}`)
    if (misfit) return { state: 'not-run', cause: 'bad-arguments', detail: misfit.message }
    if (decision.verdict === 'ask' && !approvedBy) return unapproved
    const sent = outgoing(input as JsonObject, tool, project.api.config.token)
    if (!sent) return { state: 'not-run', cause: 'personal-data' }
    const { runs } = tool
    if (runs.in !== 'server') return { state: 'not-run', cause: 'unknown-tool' }
    if (!(await spendCall(db, tool, { project: project.key, visitor: claims && `${clientPortal} ${claims.id}` }))) {
      await limitReached(db, { key: chat.portal, project }, 'callsPerHour', tool.name)
      return { state: 'not-run', cause: 'hourly-limit' }
    }

    await writeAudit(db, chat, { ...entry, state: 'running', cause: null })
    if (tool.class !== 'read') await flush()
    // Nothing stops it when the client goes away, so that its true result is in the audit.
    const context = { chat, claims, signal: new AbortController().signal, isRead: tool.class === 'read' }
    return attempt(() => runs.run(sent, context)).catch((error) => brokenOff(tool, error, log))
  }

  const ending = await run()
  const noted = { ...entry, state: ending.state, cause: ('cause' in ending && ending.cause) || null }
  // An error in place of the outcome would have the client repeat a change.
  await writeAudit(db, chat, noted).catch((err) => log.error({ err, tool: tool.name }, "The audit lacks a call's end"))
  return outcomeOf(ending)
}

export function outcomeOf(ending: Ending | typeof unapproved): Outcome {
  if (ending.state === 'done') return { status: 'done', result: clip(ending.result, limits.result) }
  const reason = ending.cause === 'needs-approval' ? ending.detail : reasonOf(ending)
  return { status: ending.state, cause: ending.cause, reason }
}
