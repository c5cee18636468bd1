import assert from 'node:assert/strict'
import { once } from 'node:events'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { listen } from '../../support/loopback.ts'
import { call } from '../../support/provider.ts'
import { until } from '../../support/wait.ts'
import { chatWith, openSource } from './mcp-support/open.ts'
import { protocols, startRemote } from './mcp-support/remote.ts'
import { says } from './mcp-support/tools.ts'

const hangs = { run: (_, { mcpReq }) => once(mcpReq.signal, 'abort').then(() => says('Too late')) }

for (const protocol of protocols) {
  test(`${protocol}: a chat uses a tool, and the next step has the tools as they have changed`, async (t) => {
    const remote = await startRemote(t, protocol, {
      'notes.find': { run: ({ word }) => says(`Found ${word}`) },
      old: {},
    })
    const { provider, tab, group } = await chatWith(t, { url: remote.url, tools: { 'notes.find': { class: 'read' } } })
    provider.play(call('notes_find', { word: 'bell' }))
    await tab.say('Find it')
    assert.deepEqual(provider.last().results, ['Found bell'])

    delete remote.tools.old
    remote.tools.fresh = {}
    remote.announce()
    await until(async () => (await group()).tools.some(({ name }) => name === 'fresh'))
    await tab.say('And now?')
    assert.deepEqual(
      ['old', 'fresh'].filter((name) => provider.last().toolNames.includes(name)),
      ['fresh'],
    )
  })

  test(`${protocol}: a server that dies in a write leaves it unknown, and is used again when it is back`, async (t) => {
    const remote = await startRemote(t, protocol, { save: hangs, find: {} })
    const { source, run, names } = await openSource(t, { url: remote.url })
    const saving = run('save')
    await until(() => remote.ran.length > 0)
    await sleep(20)
    remote.stop()
    assert.equal(await saving, 'unknown (unreachable)')
    await until(() => source.unreachable)
    assert.deepEqual(names(), ['save', 'find'])
    assert.equal(await run('save'), 'failed (unreachable)')

    await remote.start()
    await until(() => !source.unreachable)
    assert.equal(await run('find'), 'Did find')
    assert.deepEqual(remote.ran, ['save', 'find'])
  })

  test(`${protocol}: a late read has failed, a late write is unknown, and the server is told to stop`, async (t) => {
    let cancelled = 0
    const slow = { run: (...given) => hangs.run(...given).finally(() => cancelled++) }
    const remote = await startRemote(t, protocol, { find: slow, save: slow, wait: slow })
    const tools = { find: { class: 'read' }, wait: { class: 'read', timeoutSeconds: 30 } }
    const { run } = await openSource(t, { url: remote.url, timeoutSeconds: 0.4, tools })
    const stop = new AbortController()
    const waiting = run('wait', {}, { signal: stop.signal })
    assert.deepEqual(await Promise.all([run('find'), run('save')]), ['failed (timed-out)', 'unknown (timed-out)'])
    stop.abort()
    await assert.rejects(waiting, { name: 'AbortError' })
    await until(() => cancelled === 3)
    assert.deepEqual(remote.ran.sort(), ['find', 'save', 'wait'])
  })
}

for (const protocol of ['sessions', 'sse']) {
  test(`${protocol}: after a restart, calls refused with 404 are sent once more, in one new session`, async (t) => {
    const remote = await startRemote(t, protocol, { save: {}, send: {} })
    const tools = { save: { class: 'write' }, send: { class: 'write' } }
    const { provider, tab } = await chatWith(t, { url: remote.url, tools }, { portal: { mode: 'auto' } })
    remote.sessions.clear()
    provider.play([call('save'), call('send')])
    await tab.say('Save and send')
    assert.deepEqual(tab.outcomes, ['done', 'done'])
    assert.deepEqual(remote.ran.sort(), ['save', 'send'])
    assert.equal(remote.sessions.size, 1)
  })
}

for (const [status, body, sends, ending] of [
  [404, 'No such session', 2, 'failed'],
  [400, 'Bad Request: No valid session ID provided', 2, 'failed'],
  [429, 'Slow down', 1, 'failed'],
  [504, 'Gateway time-out', 1, 'unknown'],
]) {
  test(`a write that is always answered ${status} is sent ${sends} in all, and ends ${ending}`, async (t) => {
    const remote = await startRemote(t, 'sessions', { save: {} })
    remote.intercept = (_, { method }) => (method === 'tools/call' ? new Response(body, { status }) : undefined)
    const { run } = await openSource(t, { url: remote.url })
    assert.equal(await run('save'), `${ending}: The server answered ${status}. ${body}`)
    assert.equal(remote.sent('tools/call').length, sends)
  })
}

test('a server that is down shows in the panel, is logged once, and is tried ever less often', async (t) => {
  const tries = []
  const url = await listen(t, (_, response) => {
    tries.push(performance.now())
    response.writeHead(503).end('Back soon')
  })
  const { source, warnings } = await openSource(t, { url })
  await until(() => tries.length === 4)
  assert.ok(tries[1] - tries[0] >= 240 && tries[2] - tries[1] >= 490 && tries[3] - tries[2] >= 990)
  assert.deepEqual(warnings, ['The MCP server cannot be reached. The server answered 503. Back soon'])
  assert.deepEqual(source.notes, warnings)

  const { tab, group } = await chatWith(t, { url }, { wait: false })
  await tab.say('Hello')
  assert.deepEqual([tab.replies, (await group()).unavailable], [['Done.'], 'unreachable'])
})

for (const transport of ['http', 'sse']) {
  test(`${transport}: a server that accepts and then says nothing is given up on`, async (t) => {
    let isHungUp = false
    const url = await listen(t, (_, response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders()
      response.on('close', () => {
        isHungUp = true
      })
    })
    const { source } = await openSource(t, { url, transport, connectSeconds: 0.3 })
    assert.deepEqual(source.notes, ['The MCP server cannot be reached. No answer came in time.'])
    await until(() => isHungUp)
  })
}

test('an answer too large to hold fails its call, and not the next', async (t) => {
  const remote = await startRemote(t, 'sessions', { flood: { run: () => says('x'.repeat(11_000_000)) }, find: {} })
  const { run } = await openSource(t, { url: remote.url, tools: { flood: { class: 'read' } } })
  assert.match(await run('flood'), /^failed/)
  assert.equal(await run('find'), 'Did find')
})

test('a server that ends its stream of changes at once stays in use, and is not asked again and again', async (t) => {
  const remote = await startRemote(t, '2026', { find: {} })
  remote.intercept = (_, { id, method, params }) => {
    if (method !== 'subscriptions/listen') return
    const _meta = { 'io.modelcontextprotocol/subscriptionId': id }
    const ack = { jsonrpc: '2.0', method: 'notifications/subscriptions/acknowledged', params: { ...params, _meta } }
    return new Response(`data: ${JSON.stringify(ack)}\n\n`, { headers: { 'content-type': 'text/event-stream' } })
  }
  const { run, warnings } = await openSource(t, { url: remote.url })
  await sleep(700)
  assert.equal(await run('find'), 'Did find')
  assert.deepEqual([remote.sent('subscriptions/listen').length, warnings], [1, []])
})

test('closing ends the session on the server', async (t) => {
  const remote = await startRemote(t, 'sessions', {})
  const { source } = await openSource(t, { url: remote.url })
  assert.equal(remote.sessions.size, 1)
  await source.close()
  assert.equal(remote.sessions.size, 0)
})
