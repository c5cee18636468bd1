import assert from 'node:assert/strict'
import { test } from 'node:test'
import { LLMock } from '@copilotkit/aimock'
import { listen } from '../support/loopback.ts'
import { startPagehand } from '../support/server.ts'

// The SDK warns that it does not know the mock's model.
globalThis.AI_SDK_LOG_WARNINGS = false

const paths = { openai: '/v1', anthropic: '/v1', google: '/v1beta', 'openai-compatible': '/v1' }

/** A mock of every provider's wire format, behind a relay that keeps each request and can cut a reply short. */
async function startWires(t) {
  const mock = new LLMock({ port: 0, host: '127.0.0.1', chunkSize: 4 })
  mock.on({ userMessage: 'Just talk' }, { content: 'A reply of some length, in several pieces.' })
  mock.on({ predicate: ({ messages }) => messages.at(-1).role === 'tool' }, { content: 'It is changed.' })
  mock.on(
    { userMessage: 'Change it' },
    { toolCalls: [{ name: 'change', arguments: '{"hour":15}' }], reasoning: 'A private thought' },
  )
  await mock.start()
  t.after(() => mock.stop())

  const wires = { bodies: [], cuts: false }
  const url = await listen(t, async (request, response, body) => {
    wires.bodies.push(body)
    const answer = await fetch(mock.url + request.url, {
      method: 'POST',
      body,
      headers: { 'content-type': 'application/json' },
    })
    const events = (await answer.text()).split(/(?<=\n\r?\n)/)
    response.writeHead(answer.status, { 'content-type': 'text/event-stream' })
    response.end(events.slice(0, wires.cuts ? events.length / 2 : undefined).join(''))
  })
  return Object.assign(wires, {
    model: (provider) => ({ model: { provider, name: 'a-model', apiKey: 'key-1', baseUrl: url + paths[provider] } }),
  })
}

for (const provider of Object.keys(paths)) {
  test(`${provider}: a call, its approval and its result make the round trip`, async (t) => {
    const wires = await startWires(t)
    const { visit, api } = await startPagehand(t, wires.model(provider))
    const tab = await visit()
    await tab.say('Change it')
    await tab.do('approve', { call: tab.calls[0].id })
    await tab.rests()
    assert.deepEqual([tab.replies, api.requests], [['It is changed.'], [{ tool: 'change', body: { hour: 15 } }]])
    assert.match(wires.bodies[1], /did\\?":\\?"change/)
  })

  test(`${provider}: a stream that ends early is not taken for a whole reply`, async (t) => {
    const wires = await startWires(t)
    wires.cuts = true
    const tab = await (await startPagehand(t, wires.model(provider))).visit()
    await tab.say('Just talk')
    assert.deepEqual(tab.chat.head.activity, { status: 'failed', failure: 'cut' })
  })
}

test("a provider gets its own state back, and never another's", async (t) => {
  const wires = await startWires(t)
  const { visit, restart } = await startPagehand(t, { ...wires.model('anthropic'), portal: { mode: 'auto' } })
  const tab = await visit()
  await tab.say('Change it')
  assert.match(wires.bodies.at(-1), /A private thought/)
  await restart(wires.model('openai-compatible'))
  await tab.follow()
  await tab.say('Just talk')
  assert.match(wires.bodies.at(-1), /"tool_calls".*It is changed/)
  assert.doesNotMatch(wires.bodies.at(-1), /A private thought/)
})
