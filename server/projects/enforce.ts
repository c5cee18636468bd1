import { admit, endCall, toolOf } from '../chats/calls.ts'
import type { Chat } from '../chats/chat.ts'
import type { CalledTool } from '../chats/records.ts'
import { ruleFor, Toolbox } from '../tools/toolbox.ts'
import type { Portal } from './portal.ts'

/**
 * Holds a chat's settings, and every call that has not started, to the portal as it is now.
 * It runs in each transaction that can start a call, so `ready` always means that the policy allows it.
 */
export function enforce(chat: Chat, portal: Portal) {
  const { config, agent } = portal
  const { settings } = chat.state
  if (chat.state.agent === config.agent) chat.state.agent = undefined
  if (!config.modes.includes(settings.mode)) settings.mode = config.mode
  if (!config.executions.includes(settings.execution)) settings.execution = config.execution

  for (const call of chat.openCalls) {
    if (call.state === 'running') continue
    const tool = toolOf(call)
    tool.rule = ruleFor(tool, agent.config.rules)
    if (stillHolds(tool, chat, portal)) admit(chat, call, tool)
    else endCall(call, { state: 'not-run', cause: 'not-allowed' })
  }
}

/** Whether the portal still has a page's tool, in the class that it was called in. A server's is checked as it starts. */
function stillHolds({ page, group, ownName, class: called }: CalledTool, chat: Chat, { agent, config }: Portal) {
  if (!page) return true
  const reported = { name: ownName, description: '', inputSchema: {}, class: page.class, describes: page.describes }
  const asSeen = { tab: '', url: page.url, title: '', tools: [reported] }
  const { groups } = new Toolbox(agent, config, chat.state.settings, asSeen)
  return groups.find(({ key }) => key === group)?.tools.find((tool) => tool.ownName === ownName)?.class === called
}
