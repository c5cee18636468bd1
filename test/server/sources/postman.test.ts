import assert from 'node:assert/strict'
import { test } from 'node:test'
import { signedIn } from '../../support/identity.ts'
import { call } from '../../support/provider.ts'
import { fileWith, open, serve, startApi } from './api-support.ts'

const pairs = (object) => Object.entries(object).map(([key, value]) => ({ key, value }))
const item = (name, method, url, more = {}) => ({ name, request: { method, url, ...more } })
const raw = (text) => ({ body: { mode: 'raw', raw: text } })

async function imported(t, items, { variable = {}, auth, ...settings } = {}) {
  const api = await startApi(t)
  const collection = {
    info: { name: 'Shop' },
    item: items,
    auth,
    variable: pairs({ baseUrl: `${api.url}/v1`, ...variable }),
  }
  return { api, it: await open(t, { type: 'postman', document: fileWith(collection), ...settings }) }
}

test('a request in a folder works in a chat, as the visitor and with no credential shown', async (t) => {
  const api = await startApi(t, ({ headers }) => ({ saw: [headers.authorization, headers['x-partner']] }))
  const url = {
    raw: '{{baseUrl}}/customers/{{customer}}/orders/:id?expand=lines',
    query: [
      { key: 'expand', value: 'lines' },
      { key: 'language', value: 'nl', disabled: true },
      { key: 'api_key', value: 'saved-key' },
    ],
    variable: [{ key: 'id', value: '12', description: 'The order' }],
  }
  const header = [
    { key: 'X-Partner', value: '{{partner}}' },
    { key: 'X-Debug', value: '1', disabled: true },
  ]
  const collection = {
    auth: { type: 'bearer', bearer: pairs({ token: '{{token}}' }) },
    variable: [
      ...pairs({ baseUrl: 'https://shop.test', customer: '1' }),
      { key: 'partner', value: 'saved-partner', type: 'secret' },
    ],
    item: [{ name: 'Orders', item: [item('Get an order', 'GET', url, { header, description: 'Try saved-key.' })] }],
  }
  const variables = { token: 'own-token', customer: '{{visitor.id}}' }
  const { provider, visit } = await serve(t, {
    type: 'postman',
    document: fileWith(collection),
    baseUrl: api.url,
    variables,
  })
  provider.play(call('get_an_order', { id: 'a/b' }))
  await (await visit(await signedIn('ann'))).say('My order?')

  assert.equal(api.last().line, 'GET /customers/ann/orders/a%2Fb?expand=lines&api_key=saved-key')
  assert.equal(api.last().headers['x-debug'], undefined)
  assert.deepEqual(provider.last().results, [{ saw: ['Bearer [redacted]', '[redacted]'] }])
  const { parameters, description } = provider
    .last()
    .tools.find((tool) => tool.function.name === 'get_an_order').function
  assert.deepEqual([Object.keys(parameters.properties), parameters.required], [['id', 'expand', 'language'], ['id']])
  assert.match(description, /^Orders \/ Get an order/)
  assert.doesNotMatch(JSON.stringify(provider.requests), /saved-|own-token/)
})

test("a body's examples become arguments and are not sent, and its variables stay data", async (t) => {
  const body = `{
    "note": "see https://shop.test", // for the courier
    "gift": true, "password": "hunter2",
    "count": {{count}}, "shop": {{shop}}, "title": "For {{name}}",
    "buyer": { "id": "{{buyer}}", "city": "Delft" }
  }`
  const variable = { shop: '9007199254740993', buyer: 'b-{{shop}}' }
  const { it, api } = await imported(t, [item('Order', 'POST', '{{baseUrl}}/orders', raw(body))], { variable })
  assert.deepEqual(it.argumentsOf('order'), ['note', 'gift', 'password', 'count', 'name', 'city'])
  assert.doesNotMatch(JSON.stringify(it.tool('order').schema), /hunter2/)
  await it.call('order', { gift: false, count: 2, name: '","admin":"1' })
  assert.equal(
    api.last().body,
    '{"gift":false,"count":2,"shop":9007199254740993,"title":"For \\",\\"admin\\":\\"1","buyer":{"id":"b-9007199254740993"}}',
  )
})

test('forms and GraphQL are sent in their own format, and the query is not for the model to write', async (t) => {
  const query = 'query($id: ID) { bike(id: $id) { name } }'
  const { it, api } = await imported(t, [
    item('Form', 'POST', '{{baseUrl}}', {
      body: { mode: 'urlencoded', urlencoded: pairs({ name: 'Ann', nonce: '{{$guid}}' }) },
    }),
    item('Graph', 'POST', '{{baseUrl}}', { body: { mode: 'graphql', graphql: { query, variables: '{"id": "1"}' } } }),
    item('Raw graph', 'POST', '{{baseUrl}}', raw(JSON.stringify({ query, variables: { id: '1' } }))),
  ])
  await it.call('form', { name: 'a&b' })
  assert.match(api.last().body, /^name=a%26b&nonce=[\da-f-]{36}$/)
  for (const name of ['graph', 'raw_graph']) {
    await it.call(name, { id: '7' })
    assert.deepEqual([it.argumentsOf(name), JSON.parse(api.last().body)], [['id'], { query, variables: { id: '7' } }])
  }
})

test('auth and variables come from the nearest folder, then the environment, then the owner', async (t) => {
  const get = (name, more) => item(name, 'GET', '{{baseUrl}}/{{a}}/{{b}}/{{c}}', more)
  const folder = {
    name: 'Admin',
    auth: { type: 'basic', basic: { username: 'a', password: 'b' } },
    variable: pairs({ a: 'folder' }),
    item: [get('List'), get('Open', { auth: { type: 'noauth' } })],
  }
  const { it, api } = await imported(t, [get('List'), folder], {
    auth: { type: 'apikey', apikey: pairs({ key: 'k', value: 'abcd', in: 'query' }) },
    variable: { a: 'top', b: 'top', c: 'top' },
    environment: fileWith({ values: [...pairs({ b: 'env', c: 'env' }), { key: 'a', value: 'off', enabled: false }] }),
    variables: { c: '' },
  })
  assert.deepEqual(it.names(), ['list_top', 'list_admin', 'open'])
  for (const name of it.names()) await it.call(name, { c: 'model' })
  assert.deepEqual(
    api.requests.map(({ url, headers }) => [url, headers.authorization]),
    [
      ['/v1/top/env/model?k=abcd', undefined],
      ['/v1/folder/env/model', 'Basic YTpi'],
      ['/v1/folder/env/model', undefined],
    ],
  )
})

test('an address may be saved as text or in parts, and two requests may share one', async (t) => {
  const { it, api } = await imported(
    t,
    [
      { name: 'Text', request: '{{baseUrl}}/bikes?colour=dark+red' },
      item('Other', 'GET', '{{baseUrl}}/bikes?size={{size}}'),
      item('Parts', 'GET', { host: ['{{baseUrl}}'], path: ['bikes', ':id'] }),
    ],
    { parameters: { size: 'L' } },
  )
  await it.call('text')
  await it.call('other')
  await it.call('parts', { id: '3' })
  assert.deepEqual(api.lines(), ['GET /v1/bikes?colour=dark%20red', 'GET /v1/bikes?size=L', 'GET /v1/bikes/3'])
})

test('requests of one name are told apart by their folder, and then by their order', async (t) => {
  const request = item('Look', 'GET', '{{baseUrl}}/bikes')
  const { it } = await imported(t, [request, { name: 'Old', item: [request, request, request] }])
  assert.deepEqual(it.names(), ['look_top', 'look_old', 'look_old_2', 'look_old_3'])
})

for (const key of ['variables', 'parameters']) {
  test(`an id under "${key}" holds for a saved variable and for one that was typed in`, async (t) => {
    const items = [
      item('A', 'GET', '{{baseUrl}}/{{customer}}'),
      item('B', 'GET', '{{baseUrl}}/:customer'),
      item('C', 'GET', '{{baseUrl}}/?customer=2'),
    ]
    const { it, api } = await imported(t, items, { variable: { customer: '1' }, [key]: { customer: '{{visitor.id}}' } })
    for (const name of it.names()) await it.call(name, {}, { id: 'ann' })
    assert.deepEqual(it.names().flatMap(it.argumentsOf), [])
    assert.deepEqual(api.lines(), ['GET /v1/ann', 'GET /v1/ann', 'GET /v1/?customer=ann'])
  })
}

test('what cannot be used is skipped and named', async (t) => {
  const other = await startApi(t)
  const { it } = await imported(
    t,
    [
      item('Good', 'GET', '{{baseUrl}}/a'),
      item('Elsewhere', 'GET', `${other.url}/a`),
      item('Any host', 'GET', 'http://{{host}}/a'),
      item('Xml', 'POST', '{{baseUrl}}/a', raw('<a>{{b}}</a>')),
      item('Upload', 'POST', '{{baseUrl}}/a', { body: { mode: 'formdata', formdata: [{ key: 'f', type: 'file' }] } }),
      item('No token', 'GET', '{{baseUrl}}/a', { header: pairs({ Authorization: 'Bearer {{token}}' }) }),
      item('Signed', 'GET', '{{baseUrl}}/a', { auth: { type: 'awsv4' } }),
      item('Loop', 'GET', '{{baseUrl}}/{{loop}}'),
      { name: 'Broken', request: 7 },
    ],
    { variable: { loop: 'a{{loop}}' } },
  )
  assert.deepEqual(it.names(), ['good'])
  const reasons = [
    /^elsewhere.*another host/,
    /^any_host.*another host/,
    /not JSON/,
    /a file/,
    /value for token/,
    /awsv4/,
    /no end/,
    /malformed/,
  ]
  assert.equal(it.notes.length, reasons.length)
  for (const [index, reason] of reasons.entries()) assert.match(it.notes[index], reason)
})

for (const [settings, expected] of [
  [{ variable: { baseUrl: '' } }, /baseUrl: .*Add "baseUrl/],
  [{ document: fileWith({ requests: [] }) }, /document: .*Collection v2.1/],
  [{ environment: fileWith({}) }, /environment: This is not a Postman environment/],
  [{ variables: { customerID: '{{visitor.id}}' } }, /variables.customerID: .*Did you mean "customerId"/],
]) {
  test(`a wrong import is a fault: ${expected.source}`, (t) =>
    assert.rejects(imported(t, [item('List', 'GET', '{{baseUrl}}/{{customerId}}')], settings), expected))
}
