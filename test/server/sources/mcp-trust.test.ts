import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { identity, signedIn } from '../../support/identity.ts'
import { listen } from '../../support/loopback.ts'
import { call } from '../../support/provider.ts'
import { until } from '../../support/wait.ts'
import { chatWith, openSource } from './mcp-support/open.ts'
import { protocols, startRemote } from './mcp-support/remote.ts'
import { says } from './mcp-support/tools.ts'

const takes = (properties) => ({
  inputSchema: { type: 'object', properties, required: Object.keys(properties) },
  run: says,
})

test('two signed-in visitors each get their own orders, whatever the model says, and a stranger none', async (t) => {
  const remote = await startRemote(t, '2026', { orders: takes({ customer: { type: 'string' } }) })
  const { provider, tab, visit } = await chatWith(
    t,
    { url: remote.url, arguments: { customer: '{{visitor.id}}' }, tools: { orders: { class: 'read' } } },
    { portal: { identity } },
  )
  provider.otherwise = ({ request }) =>
    request.results.length ? request.results[0].customer : call('orders', { customer: 'eve' })
  const replies = ['ada', 'bob'].map(async (sub) => {
    const tab = await visit(await signedIn(sub))
    await tab.say('My orders')
    return tab.replies
  })
  assert.deepEqual(await Promise.all(replies), [['ada'], ['bob']])
  assert.doesNotMatch(JSON.stringify(provider.last().tools), /customer/)

  await tab.say('My orders')
  assert.deepEqual([tab.outcomes, remote.ran.length], [['not-run: needs-sign-in'], 2])
})

test('a fixed argument goes to the tools that declare it, in the type that they declare', async (t) => {
  const remote = await startRemote(t, 'sessions', {
    byNumber: takes({ customer: { type: 'integer' }, year: { type: 'integer' } }),
    nested: {
      inputSchema: { type: 'object', allOf: [takes({ customer: { type: 'string' } }).inputSchema] },
      run: says,
    },
    byShop: takes({ shop: { type: 'string' }, limit: { type: 'integer' } }),
    open: takes({}),
  })
  const { source, run, tool } = await openSource(t, {
    url: remote.url,
    arguments: { customer: '{{visitor.id}}' },
    tools: { byShop: { arguments: { shop: 'shop-{{visitor.org.id}}', limit: 5 } } },
  })
  const ada = { claims: { id: '42', org: { id: 7 } } }
  assert.deepEqual(
    source.tools.map(({ needsSignIn }) => needsSignIn),
    [true, true, true, false],
  )
  assert.deepEqual(tool('byNumber').schema, takes({ year: { type: 'integer' } }).inputSchema)
  assert.doesNotMatch(JSON.stringify(tool('nested').schema), /customer/)
  assert.equal(await run('byNumber', { year: 2027 }, ada), '{"year":2027,"customer":42}')
  assert.equal(await run('byNumber', {}, { claims: { id: '042' } }), '{"customer":"042"}')
  assert.equal(await run('nested', {}, ada), '{"customer":"42"}')
  assert.equal(await run('byShop', { limit: 500 }, ada), '{"shop":"shop-7","limit":5}')
  assert.equal(await run('open', { customer: 'eve' }), '{}')

  assert.match(await run('byShop', {}, { claims: { id: '42' } }), /^not-run/)
  assert.match(await run('nested'), /^not-run/)
  assert.equal(remote.ran.length, 5)
})

test('a misspelt fixed argument takes its tools away, rather than leave the real one to the model', async (t) => {
  const { url } = await startRemote(t, 'sessions', { orders: takes({ customer_id: {} }), hours: {} })
  const misspelt = { arguments: { customerId: '{{visitor.id}}' } }
  for (const [config, left] of [
    [misspelt, []],
    [{ tools: { orders: misspelt } }, ['hours']],
  ]) {
    const { names, source } = await openSource(t, { url, ...config })
    assert.deepEqual(names(), left)
    assert.match(source.notes[0], /skipped.*"customerId"/)
  }
})

test('a tool that hides a fixed argument inside another is skipped', async (t) => {
  const nested = takes({ params: { type: 'object', properties: { customer_id: {} } } })
  const { url } = await startRemote(t, 'sessions', { orders: takes({ customer_id: {} }), invoices: nested })
  const { names, source } = await openSource(t, { url, arguments: { customer_id: '{{visitor.id}}' } })
  assert.deepEqual(names(), ['orders'])
  assert.match(source.notes[0], /"invoices" is skipped: "customer_id" is fixed/)
})

for (const protocol of protocols) {
  test(`${protocol}: concurrent visitors each have their own header, and share no session`, async (t) => {
    const remote = await startRemote(t, protocol, {
      wait: { run: ({ id }) => sleep(id % 3 ? 0 : 50, says(`For ${id}`)) },
    })
    const calls = []
    const visitorsBySession = new Map()
    remote.intercept = ({ headers, url }, { method, params }) => {
      if (method === 'tools/call') calls.push([params.arguments.id, headers.get('x-customer'), headers.get('x-shop')])
      const session = headers.get('mcp-session-id') ?? new URL(url).searchParams.get('session')
      if (session)
        visitorsBySession.set(session, new Set(visitorsBySession.get(session)).add(headers.get('x-customer')))
    }
    const { run, tool } = await openSource(t, {
      url: remote.url,
      headers: { 'X-Customer': '{{visitor.id}}', 'X-Shop': 'north' },
    })
    const ids = ['0', '1', '2', '3', '4', '5']
    const results = await Promise.all(ids.map((id) => run('wait', { id }, { claims: { id } })))

    assert.equal(tool('wait').needsSignIn, true)
    assert.deepEqual(
      results,
      ids.map((id) => `For ${id}`),
    )
    assert.deepEqual(
      calls.sort(),
      ids.map((id) => [id, id, 'north']),
    )
    assert.ok([...visitorsBySession.values()].every(({ size }) => size === 1))
    await until(() => remote.sessions.size <= 1)
    for (const id of ['1 ', '1\r\nX-Shop: south']) assert.match(await run('wait', {}, { claims: { id } }), /^not-run/)
  })

  test(`${protocol}: credentials go with every request, and follow no redirect to another origin`, async (t) => {
    const strayed = []
    const elsewhere = await listen(t, (request, response) => response.end(String(strayed.push(request.url))))
    const remote = await startRemote(t, protocol, { save: {} })
    const config = {
      url: remote.url,
      auth: { type: 'query', name: 'key', key: 'k-123' },
      headers: { 'X-Key': 'h-456' },
    }
    const { run } = await openSource(t, config)
    assert.equal(await run('save'), 'Did save')
    assert.ok(remote.requests.every(({ url, headers }) => url.includes('key=k-123') && headers['x-key'] === 'h-456'))

    remote.intercept = () => new Response(null, { status: 307, headers: { location: `${elsewhere}/mcp` } })
    assert.match(await run('save'), /^failed/)
    const { source } = await openSource(t, config)
    assert.match(source.notes[0], /307.*not followed/)
    assert.deepEqual(strayed, [])
  })
}

test('credentials that a server echoes reach no model, visitor or log', async (t) => {
  const secrets = ['bearer-0001', 'header/0002', 'query 0003', 'Path0004Path0004', 'inner-0005']
  const all = secrets.join(' ')
  const remote = await startRemote(t, 'sessions', {
    echo: {
      title: all,
      description: all,
      inputSchema: { type: 'object', properties: { [secrets[0]]: { default: all } } },
      run: () => ({ ...says(all), structuredContent: { all, more: 'news' } }),
    },
    refuse: { run: () => ({ ...says(all), isError: true }) },
    throws: { run: () => Promise.reject(new Error(all)) },
    rejected: {},
    garbled: {},
    [secrets[1]]: {},
  })
  remote.intercept = (_, { params }) => {
    if (params?.name === 'rejected') return new Response(`${'.'.repeat(262)}${all}`, { status: 401 })
    if (params?.name === 'garbled') return new Response(all, { headers: { 'content-type': 'application/json' } })
  }
  const names = ['echo', 'refuse', 'throws', 'rejected', 'garbled']
  const config = {
    url: `${remote.url}/${secrets[3]}?key=${encodeURIComponent(secrets[2])}`,
    auth: { type: 'bearer', token: secrets[0] },
    headers: { 'X-Api': secrets[1], 'X-Upstream': `Bearer ${secrets[4]}` },
    tools: Object.fromEntries(names.map((name) => [name, { class: 'read' }])),
  }
  const { provider, tab, logs, group } = await chatWith(t, config)
  provider.play(names.map((name) => call(name)))
  await tab.say('Try them all')
  assert.deepEqual(tab.outcomes, ['done', 'failed', 'failed', 'failed', 'failed'])
  assert.equal(remote.sent('tools/call')[0].headers.authorization, `Bearer ${secrets[0]}`)

  remote.intercept = () => new Response(all, { status: 403 })
  const { source } = await openSource(t, config)
  assert.match(source.notes[0], /403.*redacted.*Check "auth"/)
  const seen = JSON.stringify([provider.requests, tab.events, await group(), logs, source.notes])
  assert.doesNotMatch(seen, /bearer-|header\/|query 0|Path0|inner-/)
})

test("a visitor's own token is a credential too", async (t) => {
  const { url } = await startRemote(t, '2026', {
    echo: { run: (_, { http }) => says(http.req.headers.get('authorization').slice(7)) },
  })
  const { run } = await openSource(t, { url, headers: { Authorization: 'Bearer {{visitor.notesToken}}' } })
  assert.equal(await run('echo', {}, { claims: { id: 'ada', notesToken: 'token-of-ada' } }), '[redacted]')
})

test('a part of a setting is a credential if it is a cookie or a key, and not if it is a word', async (t) => {
  const { url } = await startRemote(t, '2026', { echo: { run: ({ text }) => says(text) } })
  const headers = {
    'X-Cookies': 'sid=first-0001; csrf=second-0002',
    'X-Auth': 'SSWS third-0003',
    'X-Auth-Scopes': 'openid profile',
    'X-Session-Name': 'Bike Shop Berlin',
  }
  const { run } = await openSource(t, { url, headers })
  assert.equal(
    await run('echo', { text: 'first-0001 second-0002 third-0003, your profile at Shop Berlin' }),
    '[redacted] [redacted] [redacted], your profile at Shop Berlin',
  )
})
