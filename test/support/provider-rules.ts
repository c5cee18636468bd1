import { Ajv2020 } from 'ajv/dist/2020.js'

const ajv = new Ajv2020({ strict: false })
const legalName = /^[A-Za-z_][\w-]{0,63}$/

export const textOf = ({ content }) =>
  Array.isArray(content) ? content.map((part) => part.text).join('\n') : (content ?? '')

/** Why some real provider would refuse this chat-completions request, if one would. */
export function objectionTo({ messages, tools = [] }) {
  const names = tools.map((tool) => tool.function.name)
  if (tools.length > 128) return 'more than 128 tools'
  if (new Set(names).size < names.length) return 'two tools with one name'
  return (
    tools.map((tool) => objectionToTool(tool.function)).find(Boolean) ?? objectionToTurns(messages, tools.length > 0)
  )
}

function objectionToTool({ name, parameters }) {
  if (!legalName.test(name)) return `illegal tool name ${name}`
  if (parameters.type !== 'object' || !parameters.properties) return `${name} does not take an object`
  if (['$ref', 'anyOf', 'oneOf', 'allOf', 'enum', 'not'].some((keyword) => keyword in parameters))
    return `${name} has alternatives at the top`
  if (Object.keys(parameters.properties).some((key) => !/^[\w.-]{1,64}$/.test(key))) return `${name} has an illegal key`
  if (!ajv.validateSchema(parameters)) return `${name} has an invalid schema`
  let itemless = false
  JSON.stringify(parameters, (_, node) => {
    itemless ||= node?.type === 'array' && !node.items
    return node
  })
  if (itemless) return `${name} has an array without items`
}

function objectionToTurns(messages, hasTools) {
  const follows = { system: ['user'], user: ['assistant'], assistant: ['user', 'tool'], tool: ['tool', 'assistant'] }
  const used = new Set()
  let unanswered = []
  let before = 'system'
  for (const message of messages[0]?.role === 'system' ? messages.slice(1) : messages) {
    const { role, tool_calls: calls = [] } = message
    if (!follows[before].includes(role)) return `${role} after ${before}`
    if (!textOf(message).trim() && calls.length === 0) return `an empty ${role} turn`
    if (!textOf(message).isWellFormed()) return 'half a character'
    if (role === 'tool' ? unanswered.shift() !== message.tool_call_id : unanswered.length > 0)
      return 'calls and results do not match'
    for (const { id, function: called } of calls) {
      if (!hasTools) return 'a call in a request without tools'
      if (used.has(id) || !/^[\w-]{1,40}$/.test(id)) return `the call id "${id}" is illegal or used twice`
      if (!legalName.test(called.name)) return `illegal call name ${called.name}`
      if (JSON.parse(called.arguments)?.constructor !== Object) return 'arguments that are no object'
      used.add(id)
    }
    if (calls.length > 0) unanswered = calls.map(({ id }) => id)
    before = role
  }
  if (unanswered.length > 0) return 'an unanswered call'
  if (before === 'assistant' || before === 'system') return `the last turn is the ${before}'s`
}
