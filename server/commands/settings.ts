import { capabilityGroup } from '../../protocol/policy.ts'
import { changeSettings, type SettingsChange } from '../../protocol/settings.ts'
import { dropFact } from '../chats/facts.ts'
import type { Handler, Scene } from './handler.ts'
import { Refusal } from './refusal.ts'

/** As JSON; room for thousands of single ticks. */
const largestSettings = 200_000

export function setting(change: SettingsChange, { chat, portal }: Scene) {
  const { modes, executions } = portal.config
  if (change.type === 'choose') {
    if (change.mode && !modes.includes(change.mode)) throw new Refusal('forbidden', `The modes here are: ${modes}.`)
    if (change.execution && !executions.includes(change.execution)) {
      throw new Refusal('forbidden', `The executions here are: ${executions}.`)
    }
  }
  if (change.type === 'tick' && change.group === capabilityGroup)
    throw new Refusal('forbidden', 'Built-in tools have no tick.')
  chat.state.settings = changeSettings(chat.state.settings, change)
  if (JSON.stringify(chat.state.settings).length > largestSettings) {
    throw new Refusal('too-large', 'Too many tools are ticked singly. Tick their group instead.')
  }
}

export const forget: Handler<'forget'> = async (fact, { chat, db }) => {
  await dropFact(db, chat.key.visitor, fact)
}
