import { createOpenAICompatible } from '@ai-sdk/openai-compatible'
import { jsonSchema, streamText } from 'ai'
import { openShop } from './fixtures.ts'

export const context = (openOrder) =>
  `<context>${JSON.stringify({ time: 'now', page: { url: '/', title: 'Shop', context: { openOrder } } })}</context>`

/** Plays Pagehand's part: the real provider client talks to the stand-in, and tools use the real shop. */
export async function openChat(t, { openOrder = '1042', instructions = 'Help.' } = {}) {
  const shop = await openShop(t)
  const model = createOpenAICompatible({ name: 'stand-in', baseURL: `${shop.url}/stand-in/v1` })('scripted')
  const post = async (path, body) => (await shop.postJson(path, body)).json()
  const timers = new Map()
  const workshop = {
    list_workshop_slots: () => shop.json('/api/workshop/slots'),
    book_workshop_slot: (input) => post('/api/workshop/bookings', input),
  }
  const tools = {
    list_orders: () => shop.json('/api/orders'),
    get_order: ({ id }) => shop.json(`/api/orders/${id}`),
    change_delivery: ({ id, ...wish }) => post(`/api/orders/${id}/delivery`, wish),
    cancel_order: ({ id }) => post(`/api/orders/${id}/cancel`),
    check_stock: (input) => shop.json(`/api/stock?${new URLSearchParams(input)}`),
    ask_visitor: ({ choices }) => ({ answer: choices.at(-1) }),
    find_tools() {
      Object.assign(tools, workshop)
      return { switched_on: Object.keys(workshop).map((name) => ({ name, description: name })) }
    },
    schedule_next_message({ title, delay_seconds, scheduled_id = crypto.randomUUID() }) {
      const scheduled_at = `${new Date(delay_seconds * 1000).toISOString().slice(0, 19)}+01:00`
      return timers.set(scheduled_id, { scheduled_id, title, scheduled_at }).get(scheduled_id)
    },
    list_scheduled_messages: () => ({ scheduled: [...timers.values()] }),
    cancel_scheduled_message: ({ scheduled_id }) => timers.delete(scheduled_id) && { cancelled: scheduled_id },
  }
  const messages = [{ role: 'user', content: [{ type: 'text', text: context(openOrder) }] }]

  /** Gives the calls made, and the reply unless the steps ran out first. */
  async function run(parts, steps = 20) {
    if (parts.length && messages.at(-1).role === 'tool') messages.push({ role: 'assistant', content: 'OK.' })
    if (parts.length) messages.push({ role: 'user', content: parts.map((text) => ({ type: 'text', text })) })
    const calls = []
    while (calls.length < steps) {
      const offered = Object.keys(tools).map((name) => [name, { inputSchema: jsonSchema({ type: 'object' }) }])
      const step = streamText({ model, instructions, messages, tools: Object.fromEntries(offered), maxRetries: 0 })
      messages.push(...(await step.responseMessages))
      const [call] = await step.toolCalls
      if (!call) return { calls, reply: await step.text }
      const { toolCallId, toolName, input } = call
      calls.push([toolName, input])
      const result = await tools[toolName](input)
      const output = { type: 'text', value: typeof result === 'string' ? result : JSON.stringify(result) }
      messages.push({ role: 'tool', content: [{ type: 'tool-result', toolCallId, toolName, output }] })
    }
    return { calls }
  }

  const say = (words, steps) => run([words], steps)
  const firing = () => `<timer>${JSON.stringify([...timers.values()].at(-1))}</timer>`
  return { shop, tools, timers, run, say, firing }
}
