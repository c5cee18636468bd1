import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client'
import { runCli } from '../support/cli.ts'
import { freePort } from '../support/loopback.ts'
import { call } from '../support/provider.ts'
import { scratchFolder, startPagehand, startShopApi } from '../support/server.ts'
import { until } from '../support/wait.ts'

const token = 'a-token-that-only-the-tests-use-0123'

async function withApi(t, api = {}, settings = {}) {
  const server = await startPagehand(t, { ...settings, api: { token, tools: [{ source: 'shop' }], ...api } })
  const base = `${server.url}/api/client/v1`
  async function ask(path, body = undefined, headers = {}) {
    const response = await fetch(base + path, {
      method: body ? 'POST' : 'GET',
      headers: { authorization: `Bearer ${token}`, ...headers },
      body: JSON.stringify(body),
    })
    return { http: response.status, ...(await response.json()) }
  }
  return {
    ...{ ...server, ask },
    execute: (tool, input = {}, headers = {}) =>
      ask(`/tools/shop/actions/${tool}/execute`, { arguments: input }, headers),
    async connect(key, { headers = {}, ...options } = {}) {
      const client = new Client({ name: 'test', version: '1' }, options)
      const requestInit = { headers: { authorization: `Bearer ${token}`, ...headers } }
      await client.connect(new StreamableHTTPClientTransport(new URL(`${base}/mcp/${key}`), { requestInit }))
      t.after(() => client.close())
      return client
    },
    async audit() {
      const { stdout } = await runCli(server.folder, ['audit', '--json', '--data', '.'], { env: server.database })
      return JSON.parse(stdout)
    },
  }
}

const namesOf = async (client) => (await client.listTools()).tools.map(({ name }) => name)

test('every address needs the token, and a project without one has no API', async (t) => {
  const { ask, api, connect } = await withApi(t)
  const headers = { authorization: `Bearer ${token}x` }
  for (const path of ['/tools', '/tools/shop', '/mcp']) assert.equal((await ask(path, undefined, headers)).http, 401)
  for (const path of ['/tools/shop/actions/look/execute', '/mcp/shop/execute'])
    assert.equal((await ask(path, { tool: 'look' }, headers)).http, 401)
  await assert.rejects(connect('shop', { headers }))
  assert.deepEqual(api.ran(), [])
  assert.equal((await fetch(`${(await startPagehand(t)).url}/api/client/v1/tools`)).status, 401)
})

test('it lists what is bound, with what the policy says, and no credential', async (t) => {
  const { ask, api } = await withApi(t, {
    tools: [{ source: 'shop', only: ['look', 'change', 'erase'] }],
    rules: { change: 'never' },
  })
  const { tools } = await ask('/tools')
  assert.deepEqual(
    tools.map(({ key, actions }) => [key, actions.map(({ key, verdict }) => `${key} ${verdict}`)]),
    [['shop', ['look run', 'change refuse', 'erase ask']]],
  )
  const one = await ask('/tools/shop')
  assert.equal(one.actions[0].inputSchema.properties.hour.type, 'integer')
  assert.ok(!JSON.stringify(one).includes(api.url))
  for (const path of ['/tools/other', '/tools/constructor']) assert.equal((await ask(path)).http, 404)
  assert.equal((await ask('/tools/shop/actions/poke/execute', {})).http, 404)
})

test('a call meets the same checks, rules and audit as in a chat', async (t) => {
  const { execute, ask, api, audit } = await withApi(t, { rules: { poke: 'never' } })
  const approved = { 'pagehand-approved-by': 'kim', 'pagehand-visitor': 'ann' }
  assert.deepEqual(await execute('change', { hour: 9 }), { http: 200, status: 'done', result: '{"did":"change"}' })
  const refused = [await execute('look', { hour: 'x' }), await execute('erase'), await execute('poke', {}, approved)]
  assert.deepEqual(
    refused.map(({ http, cause }) => `${http} ${cause}`),
    ['422 bad-arguments', '403 needs-approval', '403 not-allowed'],
  )
  assert.equal((await ask('/mcp/shop/execute', { tool: 'erase' }, approved)).status, 'done')
  assert.equal((await ask('/tools/shop/actions/look/execute', { hour: 9 })).http, 400)
  assert.deepEqual(api.ran(), ['change', 'erase'])
  assert.deepEqual(
    (await audit()).map(({ portal, tool, visitor, approved_by, state }) =>
      [portal, tool, visitor, approved_by, state].join(),
    ),
    [
      '@api,change,,,done',
      '@api,look,,,not-run',
      '@api,erase,,,not-run',
      '@api,poke,ann,,not-run',
      '@api,erase,ann,kim,done',
    ],
  )
})

test("it shares a tool's hourly limit with the chats, and acts for the visitor that it names", async (t) => {
  const { url, source, requests } = await startShopApi(t)
  source.tools.look.callsPerHour = 2
  source.tools.mine = { description: 'Mine', url: `${url}/{{visitor.id}}-{{visitor.team}}` }
  const { execute, visit, provider } = await withApi(t, {}, { sources: { shop: source } })
  provider.play(call('look'))
  await (await visit()).say('Look')
  assert.deepEqual([(await execute('look')).http, (await execute('look')).http], [200, 429])

  assert.equal((await execute('mine')).cause, 'needs-sign-in')
  assert.equal((await execute('mine', {}, { 'pagehand-visitor': '{"team":' })).http, 400)
  await execute('mine', {}, { 'pagehand-visitor': '{"id":"ann","team":"red"}' })
  assert.equal(requests.at(-1).tool, 'ann-red')
})

test('a server that stops first finishes a change that a client has begun', async (t) => {
  const { execute, api, restart, audit, url } = await withApi(t)
  const slow = Promise.withResolvers()
  api.answer = () => slow.promise
  const answer = execute('change')
  await until(() => api.requests.length > 0)
  const restarting = restart()
  await until(() =>
    fetch(`${url}/healthz`).then(
      () => false,
      () => true,
    ),
  )
  slow.resolve('changed')
  await restarting
  assert.deepEqual([(await answer).status, (await audit())[0].state], ['done', 'done'])
})

for (const mode of ['legacy', 'auto']) {
  test(`a source is an MCP server to the official client, in its ${mode} mode`, async (t) => {
    const { connect, api } = await withApi(t)
    const client = await connect('shop', { versionNegotiation: { mode } })
    assert.deepEqual(await namesOf(client), ['look', 'change'])
    const { content, isError } = await client.callTool({ name: 'look', arguments: { hour: 9 } })
    assert.deepEqual([content[0].text, isError], ['{"did":"look"}', false])
    assert.equal((await client.callTool({ name: 'erase' })).isError, true)
    await assert.rejects(client.callTool({ name: 'other' }), /There is no tool/)
    assert.deepEqual(api.ran(), ['look'])

    const asking = await connect('shop', { headers: { 'pagehand-approved-by': 'kim' } })
    assert.equal(
      (await asking.listTools()).tools.find(({ name }) => name === 'erase').annotations.destructiveHint,
      true,
    )
  })
}

test('a composite serves an API, an import, knowledge and a local command as one, and each keeps its access', async (t) => {
  const [folder, other] = [scratchFolder(), await startShopApi(t)]
  const operation = { operationId: 'look', summary: 'Looks elsewhere' }
  writeFileSync(join(folder, 'api.json'), JSON.stringify({ openapi: '3.1.0', paths: { '/far': { get: operation } } }))
  writeFileSync(join(folder, 'help.md'), 'Returns take ten days.')
  const memory = fileURLToPath(import.meta.resolve('@modelcontextprotocol/server-memory/dist/index.js'))
  const sources = {
    far: { type: 'openapi', access: 'identified', document: join(folder, 'api.json'), baseUrl: other.url },
    help: { type: 'knowledge', paths: [join(folder, 'help.md')] },
    notes: {
      type: 'mcp',
      access: 'anyone',
      command: process.execPath,
      args: [memory],
      env: { MEMORY_FILE_PATH: join(folder, 'notes') },
    },
    all: {
      ...{ type: 'composite', access: 'anyone', description: 'Everything' },
      sources: [
        { source: 'shop', only: ['look'] },
        { source: 'far', only: 'all' },
        { source: 'help' },
        { source: 'notes', only: ['read_graph'] },
      ],
    },
  }
  const settings = {
    tools: [{ source: 'all' }, { source: 'shop' }],
    discoverable: ['all'],
    classes: { read_graph: 'read' },
  }
  const { connect, ask } = await withApi(t, settings, { sources })
  assert.deepEqual((await ask('/mcp')).servers, [
    { key: 'all', title: 'All', description: 'Everything', path: '/api/client/v1/mcp/all' },
  ])

  const stranger = await connect('all')
  await until(async () => (await namesOf(stranger)).includes('read_graph'))
  assert.deepEqual(await namesOf(stranger), ['look', 'search_knowledge', 'read_graph'])
  const client = await connect('all', { headers: { 'pagehand-visitor': 'ann' } })
  const said = async (name, input = {}) => (await client.callTool({ name, arguments: input })).content[0].text
  assert.match(await said('far_look'), /"did":"far"/)
  assert.match(await said('search_knowledge', { query: 'returns' }), /ten days/)
  assert.match(await said('read_graph'), /entities/)
})

test('a rule holds for each member of a composite that has a tool of that name', async (t) => {
  const { source } = await startShopApi(t)
  const sources = {
    twin: source,
    all: { type: 'composite', access: 'anyone', sources: [{ source: 'shop' }, { source: 'twin' }] },
  }
  const { connect } = await withApi(t, { tools: [{ source: 'all' }], rules: { change: 'never' } }, { sources })
  assert.deepEqual(await namesOf(await connect('all')), ['look', 'twin_look'])
})

test('bad input is refused in words, on the MCP address too', async (t) => {
  const { url, execute, api, logs } = await withApi(t)
  const deep = (levels) => `${'['.repeat(levels)}${']'.repeat(levels)}`
  const visitors = ['{"id":"a\\u0000"}', `{"id":"a","b":${deep(5_000)}}`, 'Zoë', '']
  const answers = await Promise.all(visitors.map((visitor) => execute('look', {}, { 'pagehand-visitor': visitor })))
  assert.deepEqual(
    answers.map(({ http, error }) => `${http} ${/^pagehand-visitor/.test(error?.message)}`),
    visitors.map(() => '400 true'),
  )

  const headers = {
    authorization: `bearer ${token}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
  }
  const inMcp = (input) =>
    `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"look","arguments":${input}}}`
  for (const [path, around] of [
    ['/tools/shop/actions/look/execute', (input) => `{"arguments":${input}}`],
    ['/mcp/shop', inMcp],
  ]) {
    const statuses = []
    for (const input of [`{"hour":${deep(100_000)}}`, `{"hour":"${'x'.repeat(2_100_000)}"}`, '{"hour":\0}']) {
      const sent = { method: 'POST', headers: { ...headers, connection: 'close' }, body: around(input) }
      statuses.push((await fetch(`${url}/api/client/v1${path}`, sent)).status)
    }
    assert.deepEqual(statuses, [413, 413, 400], path)
  }
  assert.deepEqual([api.ran(), logs.filter(({ err }) => err)], [[], []])
  assert.equal((await execute('look', {}, { 'pagehand-visitor': '{"id":42}' })).http, 200)
})

test('a source that has never been reached is said to be down, not to lack the tool', async (t) => {
  const down = { type: 'mcp', access: 'anyone', url: `http://127.0.0.1:${await freePort()}/mcp` }
  const { ask, connect } = await withApi(t, { tools: [{ source: 'down', only: 'all' }] }, { sources: { down } })
  const { http, cause } = await ask('/mcp/down/execute', { tool: 'look' })
  assert.deepEqual([http, cause], [502, 'unreachable'])
  await assert.rejects(namesOf(await connect('down')), /cannot be reached/)
})

test('a stricter class holds by whichever source a tool is reached, and a composite can switch one off', async (t) => {
  const all = {
    type: 'composite',
    access: 'anyone',
    sources: [{ source: 'shop' }],
    tools: { look: { enabled: false } },
  }
  const settings = { tools: [{ source: 'all' }, { source: 'shop' }], classes: { change: 'destructive' } }
  const { ask, execute } = await withApi(t, settings, { sources: { all } })
  assert.equal((await execute('change')).cause, 'needs-approval')
  assert.equal((await ask('/mcp/all/execute', { tool: 'change' })).cause, 'needs-approval')
  assert.equal((await ask('/mcp/all/execute', { tool: 'look' })).http, 404)
})

test('a request needs no stated length, and is still held to the limit', async (t) => {
  const { url } = await withApi(t)
  const headers = { authorization: `Bearer ${token}`, connection: 'close' }
  const send = async (path, sent) => (await fetch(`${url}/api/client/v1${path}`, { headers, ...sent })).status
  const inChunks = (text) =>
    send('/mcp/shop/execute', { method: 'POST', body: new Blob([text]).stream(), duplex: 'half' })
  assert.deepEqual(
    [
      await inChunks('{"tool":"look"}'),
      await inChunks(' '.repeat(2_000_001)),
      await send('/mcp/shop', { method: 'DELETE' }),
    ],
    [200, 413, 405],
  )
})
