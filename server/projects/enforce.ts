import { admit, toolOf } from '../chats/calls.ts'
import type { Chat } from '../chats/chat.ts'
import { ruleFor } from '../tools/toolbox.ts'
import type { Portal } from './portal.ts'

/**
 * Holds a chat's settings, and every call that has not started, to the portal as it is now.
 * It runs in each transaction that can start a call, so `ready` always means that the policy allows it.
 */
export function enforce(chat: Chat, { config, agent }: Portal) {
  const { settings } = chat.state
  if (chat.state.agent === config.agent) chat.state.agent = undefined
  if (!config.modes.includes(settings.mode)) settings.mode = config.mode
  if (!config.executions.includes(settings.execution)) settings.execution = config.execution

  for (const call of chat.openCalls) {
    if (call.state === 'running') continue
    const tool = toolOf(call)
    tool.rule = ruleFor(tool, agent.config.rules)
    admit(chat, call, tool)
  }
}
