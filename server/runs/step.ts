import { hash } from 'node:crypto'
import type { Chat } from '../chats/chat.ts'
import { factsOf } from '../chats/facts.ts'
import { localTime } from '../chats/local-time.ts'
import type { Page } from '../chats/pages.ts'
import type { ReplyRecord, Run } from '../chats/records.ts'
import { finishStep, readSteps, startStep } from '../chats/steps.ts'
import { readImages } from '../files/files.ts'
import { recordUsage } from '../metering/credits.ts'
import { metrics } from '../metering/metrics.ts'
import { buildRequest, type ModelRequest } from '../models/request.ts'
import { type Answer, ModelError, streamAnswer } from '../models/stream.ts'
import { tagged } from '../models/turns.ts'
import { Mask } from '../privacy/mask.ts'
import type { Portal } from '../projects/portal.ts'
import type { Database } from '../store/tables.ts'
import type { Toolbox } from '../tools/toolbox.ts'
import { replyWritten } from '../webhooks/events.ts'
import { endRun } from './choose-run.ts'
import { type Holding, lookAround, untilStopped, type Work } from './context.ts'
import { draftWriter } from './draft.ts'
import { instructionsFor } from './instructions.ts'
import { addCalls, checkCalls } from './new-calls.ts'

/** Stores the start of a model turn, and returns the work of taking it. */
export async function beginStep(chat: Chat, db: Database, portal: Portal, run: Run, holding: Holding): Promise<Work> {
  const { agent } = portal
  const { page, toolbox } = await lookAround(chat, db, portal)
  const number = ++chat.state.lastStep
  const heard = chat.unheard
  for (const entry of heard) entry.step = number
  if (chat.openReply) Object.assign(chat.openReply, { state: 'stopped', text: '' })
  const reply = chat.add<ReplyRecord>({ kind: 'reply', state: 'writing', text: '', step: number })

  await startStep(db, {
    chat: chat.key.id,
    number,
    run: run.id,
    config_version: run.configVersion,
    agent: agent.key,
    model: agent.model.identity,
    note: noteFor(chat, run, page, heard.length > 0),
    created_at: chat.now,
  })
  const instructions = instructionsFor(agent, { chat, toolbox, facts: await factsOf(db, chat.key.visitor) }, page)
  const asker = chat.state.address ?? chat.key.visitor

  return async () => {
    const steps = await readSteps(holding.chats.db, chat.key.id, run)
    const mask = chat.state.settings.masks ? new Mask(chat.key.visitor) : undefined
    // What is in a picture cannot be masked.
    const images = agent.model.takesImages && !mask ? await readImages(holding.chats.db, chat.key.id, steps) : new Map()
    const request = buildRequest(agent.model, { instructions, tools: toolbox.offered, run, steps, images, mask })
    const owesWords = !steps.some((step) => step.run === run.id && step.entries.some(({ kind }) => kind === 'call'))
    await takeStep({ request, reply, portal, toolbox, owesWords, asker, mask }, holding)
  }
}

/** The time and the page, as data. It goes with everything that the model hears, and whenever the page has changed. */
function noteFor({ state, now }: Chat, run: Run, page: Page | undefined, hasHeard: boolean) {
  const seen = page ? { url: page.url, title: page.title, ...(page.context && { context: page.context }) } : null
  const digest = hash('sha1', JSON.stringify(seen), 'base64url')
  const pressed = run.isContinued && { visitor_pressed: 'Continue, so go on with what was left unfinished' }
  run.isContinued = undefined
  if (!hasHeard && !pressed && digest === state.pageTold) return null
  state.pageTold = digest
  return tagged('context', { time: localTime(now, state.timeZone), page: seen, ...pressed })
}

interface Turn {
  request: ModelRequest
  reply: ReplyRecord
  portal: Portal
  toolbox: Toolbox
  /** Whether silence would leave the visitor with nothing at all for this run. */
  owesWords: boolean
  asker: string
  mask?: Mask
}

async function takeStep(turn: Turn, holding: Holding) {
  const { chats, lease, log, closing } = holding
  const draft = draftWriter(chats.feed, lease.chat, turn.reply.id)
  const { mask } = turn
  const showing = mask?.showing(draft.append)
  try {
    const outcome = await untilStopped(holding, (signal) =>
      streamAnswer(turn.portal.agent.model, turn.request, { signal, onText: showing?.add ?? draft.append }),
    ).catch((error: ModelError) => error)
    showing?.end()
    // The step is left as it is stored, and starts again with the next worker.
    if (outcome instanceof Error && closing.aborted) return
    const asked = (outcome instanceof Error ? [] : outcome.calls).map((call) =>
      mask ? { ...call, input: mask.showIn(call.input, turn.toolbox.get(call.name)?.schema) } : call,
    )
    const calls = await checkCalls(asked, turn.toolbox, turn.asker)
    const isSilent = turn.owesWords && calls.length === 0 && !draft.text.trim()

    await chats.change(lease, async (chat, db) => {
      const { run } = chat.state
      const reply = Object.assign(chat.openReply as ReplyRecord, { text: draft.text })
      const fail = (run: Run, { failure, message, wasRefused }: ModelError) => {
        log.error({ agent: turn.portal.agent.key, cause: message }, 'The model gave no reply')
        reply.state = 'cut'
        run.halted = failure
        // A visitor can make a model fail, so only work that the provider turned away is tried again for nothing.
        if (!wasRefused) run.credits = 0
      }
      if (!(outcome instanceof Error)) {
        await recordUsage(chat, db, turn.portal, {
          step: reply.step,
          input_tokens: outcome.inputTokens,
          output_tokens: outcome.outputTokens,
        })
      }
      if (!run) reply.state = 'stopped'
      else if (outcome instanceof Error) fail(run, outcome)
      else if (isSilent) fail(run, new ModelError('provider', 'The model answered with nothing'))
      else {
        await accept({ ...outcome, calls }, chat, db, turn)
        const project = holding.versions.current.projects.get(chat.key.project)
        if (project && calls.length === 0) await replyWritten(db, { key: chat.key.portal, project }, chat, reply.id)
      }
      metrics.steps.inc({ portal: turn.portal.key, outcome: run?.halted ?? reply.state })
    })
  } finally {
    draft.close()
  }
}

async function accept(answer: Answer, chat: Chat, db: Database, { portal, toolbox }: Turn) {
  const reply = chat.openReply as ReplyRecord
  reply.state = 'done'
  addCalls(chat, reply.step, answer.calls, toolbox, portal.agent)
  const { run } = chat.state
  if (run && answer.calls.length > 0) {
    run.stepsLeft--
    const tookRound = chat.activeCalls.some((call) => toolbox.get(call.tool)?.takesRound)
    if (tookRound) run.roundsLeft--
  } else if (run && answer.isUnfinished) run.halted = 'paused'
  else endRun(chat, portal)
  await finishStep(db, chat.key.id, reply.step, JSON.stringify(answer.parts))
}
