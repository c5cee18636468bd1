import assert from 'node:assert/strict'
import { listen } from './loopback.ts'
import { objectionTo, textOf } from './provider-rules.ts'

/** A turn in which the model calls one tool. Put several in a list for one step with several calls. */
export const call = (name, input = {}, id = undefined) => ({ name, input, id })

/**
 * An OpenAI-compatible model that plays the turns given to `play`, and then says "Done.". It refuses what real
 * providers refuse, and the test then fails. A turn is text, a call, a list of those, or a function that is given
 * `{ request, send, response }` and may return any of those.
 */
export async function startProvider(t) {
  const turns = []
  const objections = []
  let callCount = 0
  const provider = { requests: [], play: (...more) => turns.push(...more), otherwise: 'Done.' }

  const url = await listen(t, async (incoming, response, body) => {
    if (!body) return
    const request = view(JSON.parse(body), incoming.headers)
    const objection = objectionTo(request)
    provider.requests.push(request)
    if (objection) {
      objections.push(`${objection} in ${body.slice(0, 4_000)}`)
      return response.writeHead(400).end(JSON.stringify({ error: { message: objection } }))
    }

    const event = (choice, more) => {
      if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' })
      response.write(`data: ${JSON.stringify({ choices: [{ index: 0, ...choice }], ...more })}\n\n`)
    }
    let calls = 0
    const send = (part) => {
      if (typeof part === 'string') return event({ delta: { content: part } })
      const args = typeof part.input === 'string' ? part.input : JSON.stringify(part.input)
      const made = {
        index: calls++,
        id: part.id ?? `call_${++callCount}`,
        function: { name: part.name, arguments: args },
      }
      event({ delta: { tool_calls: [made] } })
    }

    const turn = turns.shift() ?? provider.otherwise
    const parts = typeof turn === 'function' ? await turn({ request, send, response }) : turn
    if (response.writableEnded || response.destroyed) return
    for (const part of [parts ?? []].flat()) send(part)
    event(
      { delta: {}, finish_reason: calls ? 'tool_calls' : 'stop' },
      { usage: { prompt_tokens: 11, completion_tokens: 7 } },
    )
    response.end('data: [DONE]\n\n')
  })
  t.after(() => assert.deepEqual(objections, []))
  return Object.assign(provider, { url: `${url}/v1`, last: () => provider.requests.at(-1) })
}

/** A turn that sends `first`, and the rest only when the test calls `finish(rest)`. */
export function heldTurn(first = '') {
  const rest = Promise.withResolvers()
  const turn = ({ send, response }) => {
    turn.started = true
    turn.send = send
    response.on('close', () => Object.assign(turn, { closed: true }))
    send(first)
    return rest.promise
  }
  return Object.assign(turn, { finish: rest.resolve })
}

function view(body, headers) {
  const of = (role) => body.messages.filter((message) => message.role === role).map(textOf)
  return {
    ...body,
    headers,
    instructions: of('system').join('\n'),
    toolNames: (body.tools ?? []).map((tool) => tool.function.name),
    heard: of('user'),
    said: of('assistant'),
    /** Each result without the note on the page that may follow it. */
    results: of('tool').map((text) => parsed(text.split('\n\n<context>')[0])),
    text: JSON.stringify(body.messages),
  }
}

function parsed(text) {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}
