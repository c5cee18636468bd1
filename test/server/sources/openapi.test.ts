import assert from 'node:assert/strict'
import { test } from 'node:test'
import { stringify } from 'yaml'
import { signedIn } from '../../support/identity.ts'
import { call } from '../../support/provider.ts'
import { fileWith, open, serve, startApi } from './api-support.ts'

const text = { type: 'string' }
const ref = (name) => ({ $ref: `#/components/schemas/${name}` })
const json = (schema) => ({ required: true, content: { 'application/json': { schema } } })
const documentOf = (paths, more = {}) => ({ openapi: '3.0.3', paths, ...more })

async function imported(t, document, settings = {}) {
  const api = await startApi(t)
  const it = await open(t, { type: 'openapi', document: fileWith(document), baseUrl: api.url, ...settings })
  return { it, api }
}

const schemaFor = async (t, schema, schemas) => {
  const paths = { '/': { post: { operationId: 'it', requestBody: json(schema) } } }
  return (await imported(t, documentOf(paths, { components: { schemas } }))).it.tool('it').schema
}

const orders = documentOf({
  '/customers/{customerId}/orders/{id}': {
    parameters: [{ name: 'id', in: 'path', schema: { type: 'integer', format: 'int64' } }],
    put: {
      operationId: 'updateOrder',
      summary: 'Update an order',
      parameters: [
        { name: 'notify', in: 'query', schema: { type: 'boolean' } },
        { name: 'X-Shop', in: 'header', schema: text },
      ],
      requestBody: json({
        required: ['note', 'created'],
        properties: { id: text, note: text, customerId: text, created: { ...text, readOnly: true } },
      }),
    },
    delete: { operationId: 'deleteOrder' },
  },
})

test('an update by a path id sends each argument only where it is declared', async (t) => {
  const { it, api } = await imported(t, orders)
  assert.deepEqual(it.argumentsOf('updateOrder'), [
    'customerId',
    'id',
    'notify',
    'X-Shop',
    'body_id',
    'note',
    'body_customerId',
  ])
  await it.call('updateOrder', { customerId: 'c', id: '9007199254740993', notify: false, 'X-Shop': 'a', note: 'Hi' })
  assert.partialDeepStrictEqual(api.last(), {
    line: 'PUT /customers/c/orders/9007199254740993?notify=false',
    headers: { 'x-shop': 'a' },
    body: '{"note":"Hi"}',
  })
})

test('fixed parameters and headers carry the identity, and the model sees none of them', async (t) => {
  const api = await startApi(t)
  const { provider, visit } = await serve(t, {
    type: 'openapi',
    document: fileWith(stringify(orders), 'orders.yaml'),
    baseUrl: `${api.url}/{{visitor.branch}}/`,
    parameters: { customerId: '{{visitor.id}}' },
    headers: { 'x-shop': 'bikes' },
    tools: { updateOrder: { class: 'write', responseTemplate: 'Saved: {{ok}}' }, deleteOrder: { enabled: false } },
  })
  provider.play(call('updateOrder', { id: 4, note: 'Hi' }))
  await (await visit(await signedIn('ann', { branch: 'west' }))).say('Change it')
  assert.partialDeepStrictEqual(api.last(), {
    line: 'PUT /west/customers/ann/orders/4',
    headers: { 'x-shop': 'bikes' },
    body: '{"note":"Hi","customerId":"ann"}',
  })
  assert.deepEqual(provider.last().results, ['Saved: true'])
  assert.doesNotMatch(JSON.stringify(provider.last().tools), /customerId|x-shop|deleteOrder/i)
})

test('a fixed name cannot come back inside another argument', async (t) => {
  const filter = { name: 'filter', in: 'query', schema: { type: 'object' } }
  const paths = {
    '/a': { get: { parameters: [{ name: 'customer', in: 'query' }, { name: 'limit', in: 'query' }, filter] } },
    '/b': { post: { requestBody: json({ type: 'array', items: { properties: { customer: text } } }) } },
  }
  const { it, api } = await imported(t, documentOf(paths), {
    parameters: { customer: 'ann' },
    auth: { type: 'query', name: 'k', key: 'abcd' },
  })
  for (const key of ['customer', 'Customer[]', 'k', 'limit'])
    assert.match(await it.call('get_a', { filter: { [key]: 'bob' } }), /^not-run/)
  await it.call('get_a', { filter: { colour: 'red' } })
  assert.deepEqual(api.lines(), ['GET /a?customer=ann&colour=red&k=abcd'])
  assert.match(it.notes[0], /post_b \(POST \/b\) is skipped: "customer" is fixed, but lies inside "body"/)
})

const list = ['a b', 'c,d']
const colour = { r: 1, g: 2 }
for (const [place, style, explode, value, expected] of [
  ['path', 'simple', false, list, '/x/a%20b,c%2Cd'],
  ['path', 'simple', true, colour, '/x/r=1,g=2'],
  ['path', 'label', true, list, '/x/.a%20b.c%2Cd'],
  ['path', 'label', false, colour, '/x/.r,1,g,2'],
  ['path', 'matrix', true, list, '/x/;v=a%20b;v=c%2Cd'],
  ['path', 'matrix', false, colour, '/x/;v=r,1,g,2'],
  ['query', undefined, undefined, list, '/x?v=a%20b&v=c%2Cd'],
  ['query', undefined, undefined, colour, '/x?r=1&g=2'],
  ['query', 'form', false, list, '/x?v=a%20b,c%2Cd'],
  ['query', 'spaceDelimited', undefined, ['a', 'b'], '/x?v=a%20b'],
  ['query', 'pipeDelimited', false, ['a', 'b'], '/x?v=a%7Cb'],
  ['query', 'deepObject', true, { r: 1, size: { min: 2 } }, '/x?v%5Br%5D=1&v%5Bsize%5D%5Bmin%5D=2'],
  ['header', undefined, true, colour, 'r=1,g=2'],
  ['cookie', undefined, undefined, 'a; b=c', 'v=a%3B%20b%3Dc'],
]) {
  test(`${JSON.stringify(value)} in the ${place}, with style ${style} and explode ${explode}`, async (t) => {
    const get = { operationId: 'it', parameters: [{ name: 'v', in: place, style, explode, schema: {} }] }
    const { it, api } = await imported(t, documentOf({ [place === 'path' ? '/x/{v}' : '/x']: { get } }))
    await it.call('it', { v: value })
    const { url, headers } = api.last()
    assert.equal({ header: headers.v, cookie: headers.cookie }[place] ?? url, expected)
  })
}

test('forms, text and bodies that are no object are sent in their own format', async (t) => {
  const post = (type, schema, encoding) => ({ post: { requestBody: { content: { [type]: { schema, encoding } } } } })
  const form = { properties: { name: text, meta: { type: 'object' }, photo: { ...text, format: 'binary' } } }
  const { it, api } = await imported(
    t,
    documentOf({
      '/form': post('application/x-www-form-urlencoded', form, { meta: { style: 'deepObject' } }),
      '/parts': post('multipart/form-data', form),
      '/text': post('text/plain', text),
      '/list': post('application/json-patch+json', { type: 'array' }),
    }),
  )
  await it.call('post_form', { name: 'a&b', meta: { k: 'v' } })
  assert.equal(api.last().body, 'name=a%26b&meta%5Bk%5D=v')
  await it.call('post_parts', { name: 'a\r\n--b', meta: { k: 'v' } })
  const parts = await new Response(api.last().body, { headers: api.last().headers }).formData()
  assert.deepEqual(
    [[...parts], it.argumentsOf('post_parts')],
    [
      [
        ['name', 'a\r\n--b'],
        ['meta', '{"k":"v"}'],
      ],
      ['name', 'meta'],
    ],
  )
  await it.call('post_text', { body: 'Hello' })
  assert.partialDeepStrictEqual(api.last(), { body: 'Hello', headers: { 'content-type': 'text/plain' } })
  await it.call('post_list', { body: [1] })
  assert.partialDeepStrictEqual(api.last(), { body: '[1]', headers: { 'content-type': 'application/json-patch+json' } })
})

test('Swagger 2 has its own host, lists, bodies and schemes', async (t) => {
  const api = await startApi(t)
  const tags = (place, collectionFormat) => ({ name: 'tags', in: place, type: 'array', items: text, collectionFormat })
  const document = {
    ...{ swagger: '2.0', schemes: ['http'], host: new URL(api.url).host, basePath: '/v2' },
    securityDefinitions: { login: { type: 'basic' } },
    definitions: { Pet: { properties: { name: text } } },
    paths: {
      '/csv': { get: { parameters: [tags('query')] } },
      '/form': { post: { parameters: [tags('formData', 'multi')] } },
      '/pets': {
        post: {
          security: [{ login: [] }],
          parameters: [{ name: 'pet', in: 'body', schema: { $ref: '#/definitions/Pet' } }],
        },
      },
    },
  }
  const it = await open(t, {
    type: 'openapi',
    document: fileWith(document),
    security: { login: { username: 'a', password: 'b' } },
  })
  await it.call('get_csv', { tags: ['a', 'b'] })
  await it.call('post_form', { tags: ['a', 'b'] })
  await it.call('post_pets', { name: 'Rex' })
  assert.deepEqual(
    api.requests.map(({ line, body, headers }) => [line, body, headers.authorization]),
    [
      ['GET /v2/csv?tags=a,b', '', undefined],
      ['POST /v2/form', 'tags=a&tags=b', undefined],
      ['POST /v2/pets', '{"name":"Rex"}', 'Basic YTpi'],
    ],
  )
})

test('each operation gets the credentials that it asks for', async (t) => {
  const securitySchemes = {
    app: { type: 'apiKey', in: 'query', name: 'app' },
    key: { type: 'apiKey', in: 'header', name: 'X-Key' },
    user: { type: 'oauth2' },
    admin: { type: 'http', scheme: 'bearer' },
  }
  const paths = {
    '/usual': { get: { parameters: [{ name: 'x-key', in: 'header' }] } },
    '/either': { get: { security: [{ admin: [] }, { user: [] }] } },
    '/open': { get: { security: [] } },
    '/admin': { get: { security: [{ admin: [] }] } },
  }
  const document = documentOf(paths, { security: [{ app: [], key: [] }], components: { securitySchemes } })
  const { it, api } = await imported(t, document, { security: { app: 'aaaa', key: 'kkkk', user: 'uuuu' } })
  for (const name of it.names()) await it.call(name)
  assert.deepEqual(
    api.requests.map(({ url, headers }) => [url, headers['x-key'] ?? headers.authorization]),
    [
      ['/usual?app=aaaa', 'kkkk'],
      ['/either', 'Bearer uuuu'],
      ['/open', undefined],
      ['/admin', undefined],
    ],
  )
  assert.deepEqual(it.argumentsOf('get_usual'), [])
  assert.match(it.notes.join(), /Add under "security": admin\./)
})

test('long names that differ at the end, and names used twice, are valid, unique and stable', async (t) => {
  const long = 'list every order of the shop that has not shipped yet and sort them by the date '
  const paths = [
    ['/a', `${long}A`],
    ['/b', `${long}B`],
    ['/c', 'list'],
    ['/d', 'list'],
  ].map(([path, operationId]) => [path, { get: { operationId } }])
  const namesIn = async (paths) => (await imported(t, documentOf(Object.fromEntries(paths)))).it.names()
  const names = await namesIn(paths)
  assert.equal(new Set(names).size, 4)
  for (const name of names) assert.match(name, /^[A-Za-z][\w-]{0,63}$/)
  assert.deepEqual(await namesIn(paths.toReversed()), names.toReversed())
})

test('only a real cycle is cut', async (t) => {
  const address = { type: 'object', properties: { city: text } }
  const schema = await schemaFor(t, ref('Owner'), {
    Base: { properties: { home: ref('Address') } },
    Address: address,
    Owner: { allOf: [ref('Base'), { properties: { work: ref('Address'), pet: ref('Pet') } }] },
    Pet: { allOf: [ref('Base'), { properties: { owner: ref('Owner') } }] },
  })
  assert.deepEqual(schema.properties, {
    home: address,
    work: address,
    pet: { type: 'object', properties: { home: address, owner: { type: 'object' } } },
  })
})

test('subtypes that include the base which lists them keep their fields', async (t) => {
  const subtype = (name) => ({ allOf: [ref('Pet'), { properties: { [name]: text } }] })
  const schemas = {
    Pet: { properties: { kind: text }, oneOf: [ref('Cat'), ref('Dog')] },
    Cat: subtype('purr'),
    Dog: subtype('bark'),
  }
  const { anyOf } = (await schemaFor(t, ref('Pet'), schemas)).properties.body
  assert.deepEqual(
    anyOf,
    ['purr', 'bark'].map((name) => ({ type: 'object', properties: { kind: text, [name]: text } })),
  )
})

test('schemas that double at each of 40 levels stay small', async (t) => {
  const level = (n) => ({
    allOf: [ref(`M${n + 1}`), ref(`M${n + 1}`)],
    properties: { a: ref(`L${n + 1}`), b: ref(`L${n + 1}`) },
  })
  const levels = Array.from({ length: 40 }, (_, n) => [
    [`L${n}`, level(n)],
    [`M${n}`, { allOf: level(n).allOf }],
  ])
  const schema = await schemaFor(t, ref('L0'), { ...Object.fromEntries(levels.flat()), L40: text, M40: {} })
  assert.ok(JSON.stringify(schema).length < 50_000)
  assert.equal(schema.properties.a.properties.b.properties.a.type, 'object')
})

test("OpenAPI's own keywords are translated, and malformed ones dropped", async (t) => {
  const { properties } = await schemaFor(t, {
    properties: {
      size: { type: 'string', nullable: true, enum: [1, 'L'] },
      price: { type: 'number', minimum: 0, exclusiveMinimum: true, multipleOf: 0.01, example: 2 },
      code: { type: 'String', pattern: '(?i)\\Aabc', maxLength: '5', required: true, xml: {} },
      'tags[]': { type: 'array' },
      'visitor.id': text,
    },
  })
  assert.deepEqual(properties, {
    size: { type: ['string', 'null'], enum: ['1', 'L', null] },
    price: { type: 'number', exclusiveMinimum: 0, examples: [2] },
    code: text,
    tags: { type: 'array', items: {} },
    visitor_id: text,
  })
})

test('what cannot be used is skipped and named, and no reference is fetched', async (t) => {
  const other = await startApi(t, () => text)
  const post = (requestBody) => ({ post: { requestBody } })
  const { it } = await imported(
    t,
    documentOf({
      '/good': { get: {}, head: {} },
      '/remote': post(json({ $ref: `${other.url}/schema.json` })),
      '/file': post(json({ $ref: fileWith(text) })),
      '/dangling': post(json(ref('Gone'))),
      '/xml': post({ content: { 'application/xml': {} } }),
      '/broken': { get: { parameters: [{ in: 'query' }] } },
      '/elsewhere': { get: { servers: [{ url: other.url }] } },
      '@127.0.0.1/': { get: {} },
      '/shared': { $ref: './paths.yaml' },
    }),
  )
  assert.deepEqual([it.names(), other.requests, it.warnings], [['get_good'], [], it.notes])
  const reasons = [
    /HEAD \/good/,
    /remote.*outside/,
    /file.*outside/,
    /has no .*Gone/,
    /application\/xml/,
    /malformed at "name"/,
    /another host/,
    /start with \//,
    /shared.*outside/,
  ]
  assert.equal(it.notes.length, reasons.length)
  for (const [index, reason] of reasons.entries()) assert.match(it.notes[index], reason)
})

for (const [document, settings, expected] of [
  [orders, { document: './nowhere.json' }, /document: .*cannot be read \(ENOENT\)/],
  [orders, { baseUrl: undefined }, /baseUrl: .*Add "baseUrl/],
  [orders, { parameters: { customerID: 'a' } }, /parameters.customerID: .*Did you mean "customerId"/],
  [orders, { tools: { deleteOrder: { parameters: { note: 'a' } } } }, /deleteOrder.parameters.note: There is no such/],
  [orders, { tools: { updateOrders: {} } }, /tools.updateOrders: .*Did you mean "updateOrder"/],
  [orders, { security: { key: 'abcd' } }, /security.key: .*Use "auth"/],
  ['openapi: 3.0.0\npaths: [secret\nx: 1', {}, /document: .*At line 3, column 1, look for [a-z, ]+\.$/],
  ['<!doctype html>', {}, /document: .*not a page that shows it/],
  [{ item: [] }, {}, /document: .*type: postman/],
  [documentOf({}), {}, /document: It has no operation/],
]) {
  test(`a wrong import is a fault: ${expected.source}`, (t) =>
    assert.rejects(imported(t, document, settings), expected))
}
