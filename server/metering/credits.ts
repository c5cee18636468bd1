/**
 * A reply costs one credit, however many steps it takes, and more if it uses a tool that says so.
 * Credits are taken before the work and recorded on its step, so neither Stop nor many chats at once get round them.
 */
import type { Chat } from '../chats/chat.ts'
import type { Run } from '../chats/records.ts'
import type { Portal } from '../projects/portal.ts'
import { add, spend } from '../store/counters.ts'
import type { Database, Tables } from '../store/tables.ts'
import { creditsOf, dayOf, type Spender } from './allowances.ts'
import { metrics } from './metrics.ts'

export const spenderOf = ({ key, state }: Chat): Spender => ({ ...key, address: state.address })

/** Takes the credit for a reply that has not paid yet. Returns the limit that is in the way, if one is. */
export async function payForReply(chat: Chat, db: Database, portal: Portal, run: Run) {
  if (run.credits > 0) return undefined
  const obstacle = await spend(db, creditsOf(spenderOf(chat), portal.config.limits))
  if (obstacle) return obstacle.setting
  run.credits = 1
  await recordUsage(chat, db, portal, { step: chat.state.lastStep + 1, replies: 1, credits: 1 })
}

/** A reply that has begun is not cut off for this, so a day's count can end a little over its limit. */
export async function payForTool(chat: Chat, db: Database, portal: Portal, extra = 0) {
  const { run } = chat.state
  const credits = run ? 1 + extra - run.credits : 0
  if (!run?.credits || credits <= 0) return
  run.credits += credits
  for (const allowance of creditsOf(spenderOf(chat), portal.config.limits)) await add(db, allowance, credits)
  await recordUsage(chat, db, portal, { credits })
}

type Amounts = Pick<Tables['usage'], 'step' | 'replies' | 'credits' | 'input_tokens' | 'output_tokens'>

export async function recordUsage(chat: Chat, db: Database, { agent }: Portal, some: Partial<Amounts>) {
  const { id, project, portal } = chat.key
  const amounts = { step: chat.state.lastStep, replies: 0, credits: 0, input_tokens: 0, output_tokens: 0, ...some }
  await db
    .insertInto('usage')
    .values({ project, portal, agent: agent.key, chat: id, day: dayOf(chat.now), ...amounts })
    .execute()
  metrics.credits.inc({ portal }, amounts.credits)
  metrics.tokens.inc({ portal, direction: 'input' }, amounts.input_tokens)
  metrics.tokens.inc({ portal, direction: 'output' }, amounts.output_tokens)
}
