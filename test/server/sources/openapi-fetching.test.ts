import assert from 'node:assert/strict'
import { test } from 'node:test'
import { call } from '../../support/provider.ts'
import { until } from '../../support/wait.ts'
import { open, serve, startApi } from './api-support.ts'

const documentAt = (url) => ({
  openapi: '3.0.3',
  servers: [{ url }],
  paths: { '/bikes': { get: { operationId: 'listBikes' } } },
})

test('a document whose address is silent delays no start, and is fetched again', async (t) => {
  const held = []
  const api = await startApi(t, ({ url }, response) => {
    if (!url.startsWith('/spec')) return { bikes: 3 }
    if (held.push(response) > 1) return documentAt('/v1')
  })
  const source = { type: 'openapi', document: `${api.url}/spec`, documentHeaders: { 'X-Key': 'abcd' } }
  const { provider, visit } = await serve(t, source, { only: ['listBikes'] })
  const tab = await visit()
  assert.equal((await tab.tools())[0].unavailable, 'unreachable')

  ;(await until(() => held[0])).writeHead(503).end()
  await until(async () => !(await tab.tools())[0].unavailable)
  provider.play(call('listBikes'))
  await tab.say('Bikes?')
  assert.deepEqual(provider.last().results, [{ bikes: 3 }])
  assert.deepEqual(
    api.requests.map(({ url, headers }) => [url, headers['x-key']]),
    [
      ['/spec', 'abcd'],
      ['/spec', 'abcd'],
      ['/v1/bikes', undefined],
    ],
  )
})

test("a document that is refused is a note and a warning, without its address's key", async (t) => {
  const api = await startApi(t, (_, response) => response.writeHead(503).end())
  const it = await open(t, { type: 'openapi', document: `${api.url}/spec?key=abcd` })
  await it.tried
  assert.deepEqual(it.warnings, it.notes)
  assert.match(it.notes[0], /will be tried again.*answered 503/)
  assert.doesNotMatch(it.notes[0], /abcd/)
})

test('a fetched document cannot choose another origin for the API', async (t) => {
  const other = await startApi(t)
  const api = await startApi(t, () => documentAt(other.url))
  const it = await open(t, { type: 'openapi', document: api.url })
  await it.tried
  assert.deepEqual([it.unreachable, it.tools], [true, []])
  assert.match(it.notes[0], /another origin. If that is right, add "baseUrl/)
})
