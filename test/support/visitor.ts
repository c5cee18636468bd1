import { randomUUID } from 'node:crypto'
import { EventSourceParserStream } from 'eventsource-parser/stream'
import { reduce } from '../../protocol/events.ts'
import { until } from './wait.ts'

/** One tab of one visitor, speaking to the server as the widget does. */
export async function visit(t, url, { token = randomUUID(), portal = 'shop', id = undefined, headers = {} } = {}) {
  let following = new AbortController()
  t.after(() => following.abort())

  const request = (path, body = undefined, signal = undefined, method = body === undefined ? 'GET' : 'POST') =>
    fetch(`${url}/api/portals/${portal}/chats${path}`, {
      method,
      headers: { authorization: `Bearer ${token}`, connection: 'close', ...headers },
      body: typeof body === 'string' ? body : JSON.stringify(body),
      signal,
    })
  const json = async (path, body = undefined) => {
    const response = await request(path, body)
    const answer = await response.json()
    if (!response.ok) throw Object.assign(new Error(answer.error.message), answer.error)
    return answer
  }

  const tab = {
    token,
    id: randomUUID(),
    chat: await json('', { id }),
    events: [],
    request,
    json,
    /** Resolves once the tab has seen what the command changed. */
    async do(type, fields = {}) {
      const receipt = await json(`/${tab.chat.id}/commands`, { id: randomUUID(), tab: tab.id, type, ...fields })
      const { seq } = await json('', { id: tab.chat.id })
      if (!following.signal.aborted) await tab.until(() => tab.chat.seq >= seq)
      return receipt
    },
    /** Sends a message, and waits until the chat no longer works on it. */
    async say(text) {
      await tab.do('send', { text })
      await tab.rests()
    },
    rests: () => tab.until(() => tab.status !== 'working'),
    until: (look) => until(look, () => JSON.stringify(tab.chat, null, 1)),
    all: (kind) => tab.chat.entries.filter((entry) => entry.kind === kind),
    callIn: (state) => tab.until(() => tab.calls.find((call) => call.state === state)),
    tools: () => json(`/${tab.chat.id}/tools?tab=${tab.id}`),
    showPage: (page = {}, more = {}) =>
      tab.do('page', {
        page: { url: 'https://shop.test/orders/1', title: 'Order 1', tools: [], ...page },
        timeZone: 'UTC',
        language: 'en',
        ...more,
      }),
    get status() {
      return tab.chat.head.activity.status
    },
    get calls() {
      return tab.all('call')
    },
    /** Each call as `state` or `state: cause`. */
    get outcomes() {
      return tab.calls.map(({ state, cause }) => (cause ? `${state}: ${cause}` : state))
    },
    get replies() {
      return tab.all('reply').flatMap(({ text }) => text || [])
    },
    leave: () => following.abort(),
    async follow() {
      following.abort()
      following = new AbortController()
      const response = await request(
        `/${tab.chat.id}/events?after=${tab.chat.seq}&tab=${tab.id}`,
        undefined,
        following.signal,
      )
      const read = async () => {
        for await (const { event, data } of response.body
          .pipeThrough(new TextDecoderStream())
          .pipeThrough(new EventSourceParserStream())) {
          tab.events.push({ type: event, ...JSON.parse(data) })
          if (!event) tab.chat = reduce(tab.chat, JSON.parse(data))
        }
      }
      // It ends in an error whenever the tab leaves or the server stops.
      read().catch(() => {})
    },
  }
  await tab.follow()
  return tab
}

export const pageTool = (name, toolClass, more = {}) => ({
  name,
  description: `The page's ${name}`,
  class: toolClass,
  inputSchema: { type: 'object' },
  describes: false,
  ...more,
})
