import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { call, heldTurn } from '../support/provider.ts'
import { startPagehand } from '../support/server.ts'

const apiKey = 'sk-test-0123456789'
const refuse =
  (status) =>
  ({ response }) =>
    response
      .writeHead(status, { 'retry-after-ms': '1' })
      .end(JSON.stringify({ error: { message: `No luck with ${apiKey}` } }))

async function breakOff({ send, response }) {
  send('Half a')
  await sleep(50)
  response.destroy()
}

const faults = {
  'a refused key': [[refuse(401)], 'provider', /HTTP 401: No luck with \[redacted\]/],
  'a provider that stays busy': [[refuse(429), refuse(429), refuse(429)], 'busy', /HTTP 429/],
  silence: [[heldTurn()], 'timeout', /sent nothing for 0\.5 s/],
  'a stream that stalls': [[heldTurn('Half a')], 'timeout', /sent nothing/],
  'a stream that ends early': [[({ send, response }) => [send('Half a'), response.end()]], 'cut', /ended/],
  'a connection that breaks': [[breakOff], 'cut', /./],
  'an empty reply': [[' '], 'provider', /answered with nothing/],
}

for (const [name, [turns, failure, cause]] of Object.entries(faults)) {
  test(`${name} gives the visitor Retry and the owner the cause, and loses no message`, async (t) => {
    const { provider, visit, logs } = await startPagehand(t, { model: { apiKey, timeoutSeconds: 0.5 } })
    provider.play(...turns)
    const tab = await visit()
    await tab.say('My question')
    assert.deepEqual(tab.chat.head.activity, { status: 'failed', failure })
    assert.match(logs.at(-1).cause, cause)
    assert.doesNotMatch(JSON.stringify([logs, tab.events]), new RegExp(apiKey))

    await tab.do('resume')
    await tab.rests()
    assert.deepEqual([tab.status, tab.replies, provider.last().said], ['idle', ['Done.'], []])
    assert.match(provider.last().heard[0], /My question$/)
  })
}

test('a passing fault is retried unseen', async (t) => {
  const { provider, visit } = await startPagehand(t)
  provider.play(refuse(503))
  const tab = await visit()
  await tab.say('Hi')
  assert.deepEqual(tab.replies, ['Done.'])
})

test('Retry uses the configuration as the owner has mended it', async (t) => {
  const { provider, visit, restart } = await startPagehand(t, { model: { apiKey: 'wrong-key' } })
  provider.play(refuse(401))
  const tab = await visit()
  await tab.say('Hi')
  await restart({ model: { apiKey } })
  await tab.follow()
  await tab.do('resume')
  await tab.rests()
  assert.equal(provider.last().headers.authorization, `Bearer ${apiKey}`)
})

test('a run keeps its version of the configuration, and the next takes the new one', async (t) => {
  const { provider, visit, restart } = await startPagehand(t)
  provider.play(call('erase'))
  const tab = await visit()
  await tab.say('Erase it')
  await restart({ agent: { instructions: 'Be terse.' } })
  await tab.follow()
  await tab.do('decline', { call: tab.calls[0].id })
  await tab.rests()
  await tab.say('Fine')
  assert.deepEqual(
    provider.requests.map(({ instructions }) => instructions.startsWith('Be terse.')),
    [false, false, true],
  )
})

test('a model that cannot call tools is sent none, nor the calls of its predecessor', async (t) => {
  const { provider, visit, restart } = await startPagehand(t)
  provider.play(call('look'))
  const tab = await visit()
  await tab.say('Look')
  await restart({ model: { tools: false } })
  await tab.follow()
  await tab.say('What did you see?')
  assert.equal(provider.last().tools, undefined)
  assert.match(provider.last().heard.join(), /<call>.*did/)
})

test('call ids that repeat or are illegal are replaced', async (t) => {
  const { provider, visit } = await startPagehand(t)
  provider.play(call('look', {}, 'same'), [
    call('look', { hour: 1 }, 'same'),
    call('look', { hour: 2 }, 'functions.look:0'),
  ])
  const tab = await visit()
  await tab.say('Look')
  assert.deepEqual([tab.outcomes, provider.last().results.length], [['done', 'done', 'done'], 3])
})

test('a chat and a run that outgrow the context go on within it, with the request in view', async (t) => {
  const contextTokens = 8_000
  const { provider, api, visit } = await startPagehand(t, {
    model: { contextTokens },
    agent: { stepLimit: 50, apiRounds: 50 },
  })
  const tab = await visit()
  for (let count = 0; count < 5; count++) await tab.say('話'.repeat(16_000))
  api.answer = ({ body }) => `Result ${body.hour} ${'x'.repeat(20_000)}`
  provider.play(...Array.from({ length: 40 }, (_, hour) => call('look', { hour })))
  await tab.say('The real request')

  assert.equal(tab.status, 'idle')
  assert.match(provider.last().text, /The real request.*Result 39/)
  for (const { messages, tools } of provider.requests) {
    assert.ok(Buffer.byteLength(JSON.stringify({ messages, tools })) < contextTokens * 3)
  }
})

test('a reply that meets the output limit pauses, and Continue asks for the rest', async (t) => {
  const { provider, visit } = await startPagehand(t)
  provider.play(({ send, response }) => {
    send('First, remove the')
    response.end('data: {"choices":[{"index":0,"delta":{},"finish_reason":"length"}]}\n\n')
  })
  const tab = await visit()
  await tab.say('How?')
  assert.equal(tab.status, 'paused')
  await tab.do('resume')
  await tab.rests()
  assert.deepEqual(tab.replies, ['First, remove the', 'Done.'])
  assert.match(provider.last().heard.at(-1), /"visitor_pressed":"Continue/)
})

test("a run whose variable has gone goes on under the present configuration, with none of the old model's ids", async (t) => {
  const { provider, visit, restart } = await startPagehand(t, { model: { apiKey: `\${OLD}` }, env: { OLD: 'old' } })
  provider.play(call('erase', {}, 'toolu_01A09q90qw90'))
  const tab = await visit()
  await tab.say('Erase it')
  await restart({ model: { name: 'another' } })
  await tab.follow()
  await tab.do('decline', { call: tab.calls[0].id })
  await tab.rests()
  assert.deepEqual([tab.replies, provider.last().model], [['Done.'], 'another'])
  assert.match(provider.last().messages.at(-1).tool_call_id, /^[a-z\d]{9}$/)
})

test('a retry waits as long as Retry-After says', async (t) => {
  const { provider, visit } = await startPagehand(t)
  const times = []
  const busy = ({ response }) => {
    times.push(performance.now())
    response.writeHead(429, { 'retry-after': '3' }).end('{}')
  }
  provider.play(busy, () => `${times.push(performance.now())} tries`)
  const tab = await visit()
  await tab.say('Hi')
  assert.deepEqual([tab.replies, times[1] - times[0] > 2_900], [['2 tries'], true])
})

test('a reply that never ends is cut off', async (t) => {
  const { provider, visit, logs } = await startPagehand(t)
  provider.play(Array(1_100).fill('word '.repeat(200)))
  const tab = await visit()
  await tab.say('Go')
  assert.deepEqual(tab.chat.head.activity, { status: 'failed', failure: 'cut' })
  assert.match(logs.at(-1).cause, /went past 1000000 characters/)
})
