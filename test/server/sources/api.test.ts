import assert from 'node:assert/strict'
import { test } from 'node:test'
import fc from 'fast-check'
import { signedIn } from '../../support/identity.ts'
import { call } from '../../support/provider.ts'
import { open, serve, startApi } from './api-support.ts'

const source = (tool, more = {}) => ({ type: 'api', tools: { it: { description: 'A tool', ...tool } }, ...more })

const repairStatus = (url) =>
  source({
    url: `${url}/customers/{{visitor.id}}/repairs/{{ticket}}`,
    auth: { type: 'bearer', token: 'workshop-token' },
    parameters: { ticket: { type: 'string', required: true } },
    responsePath: 'result.repair',
    responseTemplate: 'Repair {{ticket}} has reached {{stage}}.',
  })

test("two signed-in visitors' calls each carry their own identity, out of the model's reach", async (t) => {
  const api = await startApi(t, () => ({ result: { repair: { stage: 'painting' } } }))
  const { provider, visit } = await serve(t, repairStatus(api.url))
  for (const id of ['ann-17', 'bob/18']) {
    const tab = await visit(await signedIn(id))
    provider.play(call('it', { ticket: 'R1', 'visitor.id': 'eve' }), call('it', { ticket: 'R1' }))
    await tab.say('How is my repair?')
    assert.deepEqual(tab.outcomes, ['not-run: bad-arguments', 'done'])
    assert.equal(provider.last().results[1], 'Repair R1 has reached painting.')
  }
  assert.deepEqual(api.lines(), ['GET /customers/ann-17/repairs/R1', 'GET /customers/bob%2F18/repairs/R1'])
  assert.equal(api.last().headers.authorization, 'Bearer workshop-token')
  assert.doesNotMatch(JSON.stringify(provider.requests), /ann-17|bob.18|workshop-token/)
})

test('a tool that uses a claim is not offered to an anonymous visitor', async (t) => {
  const api = await startApi(t)
  const { provider, visit } = await serve(t, repairStatus(api.url))
  provider.play(call('it', { ticket: 'R1' }))
  const tab = await visit()
  await tab.say('How is my repair?')
  assert.ok(!provider.last().toolNames.includes('it'))
  assert.deepEqual([tab.outcomes, api.requests], [['not-run: needs-sign-in'], []])
})

test('claims fill a query, a header, a credential and a body, and an absent one stops the call', async (t) => {
  const api = await startApi(t, ({ headers }) => ({ echo: headers.authorization }))
  const it = await open(
    t,
    source({
      method: 'POST',
      url: `${api.url}/notes?shop={{visitor.https://shop.test/branch}}`,
      headers: { 'X-Customer': 'c-{{visitor.id}}' },
      auth: { type: 'bearer', token: '{{visitor.access}}' },
      parameters: { plan: { value: '{{visitor.plan.level}}' }, note: {} },
    }),
  )
  const claims = { id: '7', access: 'own-token', plan: { level: 2 }, 'https://shop.test/branch': 'a&b' }
  assert.deepEqual(it.argumentsOf('it'), ['note'])
  assert.equal(await it.call('it', { note: '{{visitor.access}}' }, claims), '{"echo":"Bearer [redacted]"}')
  assert.partialDeepStrictEqual(api.last(), {
    url: '/notes?shop=a%26b',
    headers: { 'x-customer': 'c-7', authorization: 'Bearer own-token' },
    body: '{"plan":2,"note":"{{visitor.access}}"}',
  })
  assert.match(await it.call('it', {}, { ...claims, plan: {} }), /^not-run: .*claim "plan.level"/)
  assert.match(await it.call('it', {}, { ...claims, access: '' }), /^not-run: .*claim "access"/)
  assert.equal(api.requests.length, 1)
})

test('each argument goes only where it is declared', async (t) => {
  const api = await startApi(t)
  const it = await open(
    t,
    source(
      {
        method: 'patch',
        url: `${api.url}/orders/{{id}}?v=2&lang={{language}}`,
        headers: { 'X-Version': 3 },
        parameters: {
          id: { type: 'integer' },
          language: {},
          'filter[tag]': { type: 'array', items: { type: 'string' }, in: 'query' },
          'X-Reason': { in: 'header' },
          gift: { type: 'boolean', default: false },
          address: { type: 'object' },
        },
      },
      { headers: { 'x-version': 1, 'X-Shop': 'bikes' } },
    ),
  )
  await it.call('it', { id: 5, filter_tag: ['a b', 'c'], 'X-Reason': 'moved', address: { city: 'Delft' } })
  assert.partialDeepStrictEqual(api.last(), {
    line: 'PATCH /orders/5?filter%5Btag%5D=a%20b&filter%5Btag%5D=c&v=2',
    headers: { 'x-reason': 'moved', 'x-version': '3', 'x-shop': 'bikes', 'content-type': 'application/json' },
    body: '{"gift":false,"address":{"city":"Delft"}}',
  })
  assert.match(await it.call('it', {}), /^misfit: .*'id'/)
})

test('whatever a value holds, it arrives as data or the call is refused', async (t) => {
  const api = await startApi(t)
  const parameters = { p: {}, q: { in: 'query' }, h: { in: 'header' }, b: {} }
  const it = await open(t, source({ method: 'POST', url: `${api.url}/a/{{p}}/z?own=1`, parameters }))
  const signs = [
    '.',
    '..',
    '/',
    '\\',
    '%2e',
    '%',
    '?',
    '#',
    '&own=2',
    '@',
    '"',
    '{{b}}',
    '$&',
    '\r\n',
    'é',
    '😀',
    'a',
    '+',
  ]
  const texts = fc.array(fc.constantFrom(...signs), { maxLength: 4 }).map((parts) => parts.join(''))
  await fc.assert(
    fc.asyncProperty(texts, fc.boolean(), async (text, inHeader) => {
      const before = api.requests.length
      const result = await it.call('it', { p: text, q: text, b: text, ...(inHeader && { h: `<${text}>` }) })
      const mustRefuse =
        !text || text.split(/[/\\]/).some((part) => /^\.\.?$/.test(part)) || (inHeader && /\r|😀/.test(text))
      if (mustRefuse) return assert.deepEqual([result.split(':')[0], api.requests.length], ['not-run', before])
      const { pathname, searchParams } = new URL(api.last().url, api.url)
      assert.deepEqual(pathname.split('/').map(decodeURIComponent), ['', 'a', text, 'z'])
      assert.deepEqual(
        [...searchParams],
        [
          ['q', text],
          ['own', '1'],
        ],
      )
      assert.deepEqual(JSON.parse(api.last().body), { b: text })
      if (inHeader) assert.equal(api.last().headers.h, `<${text}>`)
    }),
    { numRuns: 300 },
  )
})

test('a number that has lost digits is not sent', async (t) => {
  const api = await startApi(t)
  const { provider, visit } = await serve(
    t,
    source({ url: `${api.url}/{{id}}`, parameters: { id: { type: 'integer' } } }),
  )
  provider.play(call('it', '{"id":9007199254740993}'))
  const tab = await visit()
  await tab.say('Look')
  assert.deepEqual([tab.outcomes, api.requests], [['not-run: bad-arguments'], []])
})

for (const [auth, expected] of [
  [{ type: 'none' }, { url: '/' }],
  [{ type: 'bearer', token: 'abcd' }, { headers: { authorization: 'Bearer abcd' } }],
  [{ type: 'header', name: 'X-Key', key: 'abcd' }, { headers: { 'x-key': 'abcd' } }],
  [{ type: 'query', name: 'key', key: 'a+b/c' }, { url: '/?key=a%2Bb%2Fc' }],
  [{ type: 'cookie', name: 'sid', key: 'ab%3D=' }, { headers: { cookie: 'sid=ab%3D=' } }],
  [{ type: 'basic', username: 'zoë', password: 'a:b' }, { headers: { authorization: 'Basic em/DqzphOmI=' } }],
]) {
  test(`auth of the type ${auth.type} is sent`, async (t) => {
    const api = await startApi(t)
    await (await open(t, source({ url: api.url }, { auth }))).call('it')
    assert.partialDeepStrictEqual(api.last(), expected)
  })
}

test('a form is sent as a form', async (t) => {
  const api = await startApi(t)
  const it = await open(t, source({ method: 'POST', url: api.url, bodyFormat: 'form', parameters: { a: {}, b: {} } }))
  await it.call('it', { a: '1&b=2' })
  assert.partialDeepStrictEqual(api.last(), {
    body: 'a=1%26b%3D2',
    headers: { 'content-type': 'application/x-www-form-urlencoded' },
  })
})

test('a tool is classed by its method, has its limits, and is left out when disabled', async (t) => {
  const tool = (more) => ({ description: 'A tool', url: 'http://127.0.0.1/', ...more })
  const tools = {
    get: tool(),
    post: tool({ method: 'POST', callsPerHour: 5 }),
    remove: tool({ method: 'DELETE' }),
    search: tool({ method: 'POST', class: 'read' }),
    off: tool({ enabled: false }),
  }
  const it = await open(t, { type: 'api', tools })
  assert.deepEqual(
    it.tools.map((tool) => [tool.name, tool.class, tool.callsPerHour, tool.takesRound]),
    [
      ['get', 'read', 60, true],
      ['post', 'unclassified', 5, true],
      ['remove', 'destructive', 60, true],
      ['search', 'read', 60, true],
    ],
  )
})

for (const [tool, expected] of [
  [{ url: 'https://{{shop}}.shop.test/' }, /url: Write a full address/],
  [{ url: 'https://shop.test{{path}}' }, /url: Write a full address/],
  [{ url: 'https://ann:secret@shop.test/' }, /url: Write a full address/],
  [{ url: 'https://shop.test/{{id}}' }, /url: Add "id" under "parameters"/],
  [{ url: 'https://shop.test/?{{id}}=1', parameters: { id: {} } }, /url: .* only a value/],
  [{ headers: { 'X-Id': { '{ visitor.id }': null } } }, /headers.X-Id: .* needs quotes/],
  [{ headers: { Host: 'other.test' } }, /headers.Host: .* Remove it/],
  [{ parameters: { 'X-HTTP-Method-Override': { in: 'header' } } }, /Override: .* the model cannot give it/],
  [{ parameters: { 'visitor.id': {} } }, /visitor.id: A claim needs no parameter/],
  [{ parameters: { id: { in: 'body' } } }, /id.in: A GET has no body/],
  [{ parameters: { id: { enum: [1, 2] } } }, /id.enum: .* Change "type"/],
  [{ parameters: { id: { value: 2 ** 60 } } }, /id.value: .* Put it in quotes/],
  [{ timeoutSeconds: 31 }, /timeoutSeconds: Use at most 30/],
]) {
  test(`${JSON.stringify(tool)} is a fault, with its key and a remedy`, (t) =>
    assert.rejects(open(t, source({ url: 'https://shop.test/', ...tool })), expected))
}
