import assert from 'node:assert/strict'
import { globSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { schemaForModel } from '../../../server/tools/schemas.ts'
import { checkArguments, schemaProblem } from '../../../server/tools/validation.ts'
import { largeDocument } from '../../support/large-document.ts'
import { call } from '../../support/provider.ts'
import { objectionTo } from '../../support/provider-rules.ts'
import { fileWith, open, serve, startApi } from './api-support.ts'

const examples = dirname(fileURLToPath(import.meta.resolve('@readme/oas-examples/package.json')))
const documents = globSync('*/{json,yaml}/*.{json,yaml}', { cwd: examples }).filter((path) => !/webhooks/.test(path))

function assertUsable({ name, schema }) {
  const tools = [{ function: { name, parameters: schemaForModel(schema) } }]
  assert.equal(schemaProblem(schema) ?? objectionTo({ tools, messages: [{ role: 'user', content: 'Hi' }] }), undefined)
  assert.doesNotMatch(checkArguments(schema, {})?.message ?? '', /cannot be applied/, name)
  for (const argument of Object.keys(schema.properties)) assert.match(argument, /^[\w.-]{1,64}$/)
}

test('every operation of the published examples is a usable tool, or is skipped for a known reason', async (t) => {
  const { url } = await startApi(t)
  const counts = { documents: documents.length, tools: 0, skipped: 0 }
  for (const path of documents) {
    const it = await open(t, { type: 'openapi', document: join(examples, path), baseUrl: url }).catch((error) => {
      assert.match(error.message, /no operation that can be a tool.* is skipped/, path)
      return { tools: [], notes: error.message.split(/(?<=\.) /) }
    })
    it.tools.forEach(assertUsable)
    const skipped = it.notes.filter((note) => note.includes('is skipped'))
    for (const note of skipped) assert.match(note, /a file|its body is|can be tools|another host|GET cannot have/, path)
    if (path.endsWith('.json') && it.tools.length > 0) {
      const { paths } = JSON.parse(readFileSync(join(examples, path), 'utf8'))
      const verbs = Object.values(paths)
        .flatMap(Object.keys)
        .filter((key) => /^(get|put|post|patch|delete)$/.test(key))
      assert.ok(it.tools.length + skipped.length >= verbs.length, path)
    }
    counts.tools += it.tools.length
    counts.skipped += skipped.length
  }
  t.diagnostic(JSON.stringify(counts))
  assert.ok(counts.documents > 100 && counts.skipped < counts.tools / 10)
})

for (const version of ['2.0', '3.0', '3.1']) {
  test(`the pet store in ${version} works in a chat`, async (t) => {
    const api = await startApi(t)
    const document = join(examples, version, 'yaml/petstore.yaml')
    const { provider, visit } = await serve(t, {
      type: 'openapi',
      document,
      baseUrl: api.url,
      security: { api_key: 'abcd' },
      tools: { addPet: { class: 'write' } },
    })
    provider.play(
      call('getPetById', { petId: 7 }),
      call('addPet', { name: 'Rex', photoUrls: [], category: { name: 'Dogs' } }),
    )
    await (await visit()).say('Add a dog')
    assert.partialDeepStrictEqual(api.requests, [
      { line: 'GET /pet/7', headers: { api_key: 'abcd' } },
      { line: 'POST /pet' },
    ])
    assert.deepEqual(JSON.parse(api.last().body), { name: 'Rex', photoUrls: [], category: { name: 'Dogs' } })
  })
}

test('1,000 operations import, and cost the model nothing until it finds one', async (t) => {
  const api = await startApi(t)
  const source = { type: 'openapi', document: fileWith(largeDocument()), baseUrl: api.url }
  assert.equal((await open(t, source)).tools.length, 1_000)

  const { provider, visit } = await serve(t, source, { startOn: false })
  provider.play(call('find_tools', { query: 'read kind123' }), call('readThing123', { id: 'x' }))
  await (await visit()).say('Look it up')
  assert.doesNotMatch(JSON.stringify(provider.requests[0]), /Thing\d/)
  assert.deepEqual(api.lines(), ['GET /things123/x'])
})
