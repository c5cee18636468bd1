import assert from 'node:assert/strict'
import { test } from 'node:test'
import { gzipSync } from 'node:zlib'
import { limits } from '../../../protocol/limits.ts'
import { freePort } from '../../support/loopback.ts'
import { call } from '../../support/provider.ts'
import { open, serve, startApi } from './api-support.ts'

const source = (url, tool) => ({ type: 'api', tools: { it: { description: 'A tool', url, ...tool } } })
const sends =
  (body, type = 'application/json', status = 200) =>
  (_, response) =>
    response.writeHead(status, { 'content-type': type }).end(body)

async function resultOf(t, answer, tool = {}, input = {}) {
  const api = await startApi(t, answer)
  const result = await (await open(t, source(`${api.url}/start`, tool))).call('it', input)
  return { result, api }
}

const order = '{"data":{"@odata.count":1,"rows":[{"id":9007199254740993,"paid":false,"note":null}]}}'

for (const [title, answer, tool, expected] of [
  ['with no wording is raw', sends(order), {}, order],
  [
    'keeps long numbers',
    sends(order),
    { responsePath: 'data.rows[0]' },
    '{"id":9007199254740993,"paid":false,"note":null}',
  ],
  ['has keys with dots', sends(order), { responsePath: 'data.@odata.count' }, '1'],
  [
    'is worded',
    sends(order),
    { responsePath: 'data.rows.0', responseTemplate: '{{id}} {{paid}} {{note}} {{eta}}' },
    '9007199254740993 false null (the response has no "eta")',
  ],
  ['lacks the path', sends(order), { responsePath: 'data.constructor' }, /has no "data.constructor"/],
  ['is no JSON', sends('<p>Hi', 'text/html'), { responsePath: 'data' }, /is not JSON/],
  ['is empty', sends('', 'text/plain', 204), {}, /succeeded, with an empty response/],
  [
    'is empty and says that it is packed',
    (_, response) => response.writeHead(204, { 'content-encoding': 'gzip' }).end(),
    {},
    /empty response/,
  ],
  ['is in Latin-1', sends(Buffer.from('café', 'latin1'), 'text/plain; charset="ISO-8859-1"'), {}, 'café'],
  [
    'is in UTF-16',
    sends(Buffer.from('\ufeff{"a":"é"}', 'utf16le'), 'application/json;charset=utf-16'),
    { responsePath: 'a' },
    'é',
  ],
  ['is a picture', sends(Buffer.alloc(300, 65), 'image/png'), {}, /300 bytes of image\/png, which cannot be shown/],
  ['is binary and says that it is text', sends(Buffer.alloc(9), 'text/plain'), {}, /9 bytes .* cannot be shown/],
  [
    'is a refusal',
    sends('{"error":"No such order"}', undefined, 404),
    { responsePath: 'data' },
    /^failed: .*404.*No such order/,
  ],
]) {
  test(`a response that ${title}`, async (t) => {
    const { result } = await resultOf(t, answer, tool)
    assert[expected instanceof RegExp ? 'match' : 'equal'](result, expected)
  })
}

test("a template takes the response's field before the argument, and fills each once", async (t) => {
  const tool = { parameters: { a: {}, b: {} }, responseTemplate: '{{a}} {{b}}' }
  const { result } = await resultOf(t, () => ({ a: '{{b}}' }), tool, { a: 'mine', b: 'too' })
  assert.equal(result, '{{b}} too')
})

test('a response without end, or one that unpacks to 50 MB, reaches the model cut and says so', async (t) => {
  const packed = gzipSync(Buffer.alloc(50_000_000, 'y'))
  const api = await startApi(t, ({ url }, response) => {
    if (url === '/packed') return response.writeHead(200, { 'content-encoding': 'gzip' }).end(packed)
    const more = () => void response.write('y'.repeat(100_000))
    response.on('drain', more)
    more()
  })
  const { provider, visit } = await serve(t, source(`${api.url}/{{kind}}`, { parameters: { kind: {} } }))
  provider.play([call('it', { kind: 'endless' }), call('it', { kind: 'packed' })])
  await (await visit()).say('Look')
  assert.equal(provider.last().results.length, 2)
  for (const result of provider.last().results) {
    assert.match(result, /was cut. It begins: yyy/)
    assert.ok(result.length <= limits.result)
  }
})

const silent = () => undefined
const hangsUp = (_, response) => void response.destroy()
const upgrades = (_, response) => response.writeHead(101, { connection: 'upgrade', upgrade: 'websocket' }).end()
const stalls = (_, response) => void response.write('{')

for (const [title, answer] of Object.entries({
  silent,
  hangsUp,
  stalls,
  upgrades,
  gateway: sends('', 'text/html', 504),
})) {
  test(`with no answer (${title}), a read has failed and a change is unknown and sent once`, async (t) => {
    assert.match((await resultOf(t, answer, { timeoutSeconds: 0.5 })).result, /^failed/)
    const { result, api } = await resultOf(t, answer, { timeoutSeconds: 0.5, method: 'PUT' })
    assert.match(result, /^unknown/)
    assert.equal(api.requests.length, 1)
  })
}

test('a change that found no one to connect to has failed', async (t) => {
  const it = await open(t, source(`http://127.0.0.1:${await freePort()}/`, { method: 'POST' }))
  assert.equal(await it.call('it'), 'failed: The connection failed (ECONNREFUSED).')
})

const redirects = (status, location) => (request, response) =>
  request.url.startsWith('/start') ? response.writeHead(status, { location }).end() : { arrived: true }

test('a read follows a redirect within its origin, with its key, but not for ever', async (t) => {
  const auth = { type: 'query', name: 'key', key: 'abcd' }
  const { result, api } = await resultOf(t, redirects(301, '/moved?page=1'), { auth })
  assert.deepEqual([result, api.lines()], ['{"arrived":true}', ['GET /start?key=abcd', 'GET /moved?page=1&key=abcd']])
  assert.match((await resultOf(t, redirects(302, '/start'))).result, /^failed: .*without end/)
})

for (const [status, state, lines] of [
  [301, /^failed/, ['POST /start']],
  [302, /^unknown/, ['POST /start']],
  [303, /arrived/, ['POST /start', 'GET /moved']],
  [307, /^failed/, ['POST /start']],
  [308, /^failed/, ['POST /start']],
  [421, /^failed/, ['POST /start']],
]) {
  test(`a change that is answered ${status} is not sent again`, async (t) => {
    const { result, api } = await resultOf(t, redirects(status, '/moved'), { method: 'POST' })
    assert.match(result, state)
    assert.deepEqual(api.lines(), lines)
  })
}

test('nothing follows a redirect to another origin', async (t) => {
  const other = await startApi(t)
  const auth = { type: 'header', name: 'X-Key', key: 'abcd' }
  assert.match((await resultOf(t, redirects(307, other.url), { auth })).result, /^failed: .*another origin/)
  assert.match((await resultOf(t, redirects(303, other.url), { auth, method: 'POST' })).result, /succeeded/)
  assert.deepEqual(other.requests, [])
})

const key = 'Zq9/xK+7 w"Ré=&mT4pLs'
const plainKey = 'Zq9xK7wmT4pLs0000'

for (const [title, tool, path = ''] of [
  ['a bearer token', { auth: { type: 'bearer', token: key } }],
  ['a key in a header', { auth: { type: 'header', name: 'X-K', key: `Token ${key}` } }],
  ['a key in the query', { auth: { type: 'query', name: 'k', key } }],
  ['a password', { auth: { type: 'basic', username: 'shop', password: key } }],
  ['a key given as a name', { auth: { type: 'basic', username: key } }],
  ['a fixed header', { headers: { 'X-Api-Key': key } }],
  ['a fixed parameter', { parameters: { client_secret: { value: key } } }],
  ['a key in the address', {}, `/bot${plainKey}?k=${plainKey}`],
]) {
  test(`${title} that the API echoes reaches no model, browser or log`, async (t) => {
    const api = await startApi(t, ({ url, headers, body }, response) => {
      const opened = Buffer.from(headers.authorization?.replace('Basic ', '') ?? '', 'base64').toString()
      const echo = { url, headers, body, opened: headers.authorization?.startsWith('Basic') && opened }
      response.statusCode = url.includes('fail') ? 401 : 200
      response.end(
        JSON.stringify({ echo, twice: JSON.stringify(echo) })
          .replaceAll('/', '\\/')
          .replaceAll('é', '\\u00E9'),
      )
    })
    const base = { description: 'A tool', class: 'read', method: 'POST', url: api.url + path, ...tool }
    const tools = {
      raw: base,
      picked: { ...base, responsePath: 'echo' },
      worded: { ...base, responseTemplate: '{{echo.url}} {{echo.headers}} {{echo.opened}} {{twice}}' },
      refused: { ...base, url: `${api.url}/fail${path}` },
    }
    const { provider, visit, logs } = await serve(t, { type: 'api', tools })
    provider.play(Object.keys(tools).map((name) => call(name)))
    const tab = await visit()
    await tab.say('Look')
    assert.deepEqual(tab.outcomes, ['done', 'done', 'done', 'failed'])
    for (const result of provider.last().results) assert.match(JSON.stringify(result), /\[redacted\]/)
    const encoded = api.last().headers.authorization?.slice(6, 30)
    const everything = JSON.stringify([provider.requests, tab.events, await tab.tools(), logs])
    for (const part of ['Zq9', 'mT4pLs', encoded ?? []].flat()) assert.ok(!everything.includes(part), part)
  })
}

test('ordinary settings are not taken for credentials', async (t) => {
  const headers = { 'X-Version': '2024-01-01', 'X-Author': 'the-shop', Accept: 'application/json' }
  const { result } = await resultOf(t, (request) => request.headers, { headers })
  assert.doesNotMatch(result, /redacted/)
})
