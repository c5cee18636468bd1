import assert from 'node:assert/strict'
import { test } from 'node:test'
import { mcp } from '../../../server/sources/mcp/index.ts'
import { openSource } from './mcp-support/open.ts'
import { startRemote } from './mcp-support/remote.ts'
import { says } from './mcp-support/tools.ts'

async function openWith(t, tools, config = {}, options = {}) {
  const remote = await startRemote(t, 'sessions', tools, options)
  return { remote, ...(await openSource(t, { url: remote.url, ...config })) }
}

test('every page of a list is read', async (t) => {
  const list = (cursor = '0', tools) => ({
    tools: [tools[cursor]],
    nextCursor: cursor === '2' ? undefined : String(Number(cursor) + 1),
  })
  const { names, source } = await openWith(t, { a: {}, b: {}, c: {} }, {}, { list })
  assert.deepEqual([names(), source.notes], [['a', 'b', 'c'], []])
})

test('a list without end is cut, and one that goes round is read once', async (t) => {
  const endless = (cursor = '0') => ({
    tools: Array.from({ length: 1_000 }, (_, index) => ({ name: `t${cursor}_${index}`, inputSchema: {} })),
    nextCursor: String(Number(cursor) + 1),
  })
  const { source } = await openWith(t, {}, {}, { list: endless })
  assert.equal(source.tools.length, 5_000)
  assert.deepEqual(source.notes, ['The list of tools goes on. Only the first 5000 are read.'])

  const { names, remote } = await openWith(t, { a: {} }, {}, { list: (_, tools) => ({ tools, nextCursor: 'same' }) })
  assert.deepEqual([names(), remote.sent('tools/list').length], [['a'], 2])
})

test('a tool that cannot be used is skipped and named, and the others work', async (t) => {
  const tools = {
    good: { description: 'd'.repeat(9_000), annotations: 'none' },
    notObject: { inputSchema: { type: 'string' } },
    invalid: { inputSchema: { type: 'object', properties: { a: { type: 'text' } } } },
    bare: { inputSchema: null },
    huge: { inputSchema: { description: 'x'.repeat(40_000) } },
    task: { execution: { taskSupport: 'required' } },
  }
  const { source, names, run, warnings } = await openWith(t, tools, { tools: { god: { class: 'read' } } })
  assert.deepEqual(names(), ['good'])
  assert.equal(source.tools[0].description.length, 4_000)
  assert.equal(await run('good'), 'Did good')
  const named = source.notes.map((note) => /^"(\w+)"/.exec(note)[1])
  assert.deepEqual(named, ['god', 'notObject', 'invalid', 'bare', 'huge', 'task'])
  assert.deepEqual(warnings, source.notes)
})

test("annotations count only when trusted, and the owner's class comes first", async (t) => {
  const hints = {
    read: { readOnlyHint: true },
    write: { destructiveHint: false },
    destructive: { readOnlyHint: false },
    contradictory: { readOnlyHint: true, destructiveHint: true },
    silent: { title: 'Silent' },
    classed: { readOnlyHint: true },
  }
  const tools = Object.fromEntries(Object.entries(hints).map(([name, annotations]) => [name, { annotations }]))
  const classes = async (trustAnnotations) => {
    const { source } = await openWith(t, tools, { trustAnnotations, tools: { classed: { class: 'write' } } })
    return source.tools.map((tool) => tool.class)
  }
  assert.deepEqual(await classes(undefined), [...Array(5).fill('unclassified'), 'write'])
  assert.deepEqual(await classes(true), ['read', 'write', 'destructive', 'destructive', 'unclassified', 'write'])
})

test("a tool's own settings win over the source's and the server's", async (t) => {
  const tools = { a: { title: 'Mine', description: 'In my words', callsPerHour: 5 } }
  const listed = { title: 'Theirs', description: 'In their words' }
  const { source } = await openWith(t, { a: listed, b: listed }, { callsPerHour: 100, tools })
  assert.deepEqual(
    source.tools.map(({ title, description, callsPerHour }) => ({ title, description, callsPerHour })),
    [tools.a, { ...listed, callsPerHour: 100 }],
  )
})

test('results of every kind become text', async (t) => {
  const { run } = await openWith(t, {
    echo: { run: (result) => result, outputSchema: { type: 'object', required: ['absent'] } },
    broken: { run: () => Promise.reject(new Error('The disk is full')) },
  })
  const content = [
    { type: 'audio', mimeType: 'audio/wav', data: 'AAAA' },
    { type: 'resource', resource: { uri: 'note://1', text: 'Oil the chain' } },
    { type: 'resource', resource: { uri: 'note://2', blob: 'AAAAAAAA', mimeType: 'application/pdf' } },
    { type: 'resource_link', uri: 'note://3', name: 'Prices' },
  ]
  assert.deepEqual((await run('echo', { content })).split('\n'), [
    '[audio not shown: audio/wav, 3 bytes]',
    '[resource: note://1]',
    'Oil the chain',
    '[resource note://2 not shown: application/pdf, 6 bytes]',
    '[link: note://3, Prices]',
  ])
  const structuredContent = { ids: [41, 42] }
  assert.equal(await run('echo', { content: [], structuredContent }), '{"ids":[41,42]}')
  assert.equal(await run('echo', { ...says(structuredContent), structuredContent }), '{"ids":[41,42]}')
  assert.equal(await run('echo', { ...says('Found two'), structuredContent }), 'Found two\n{"ids":[41,42]}')
  assert.equal(await run('echo', { content: [] }), 'The call succeeded, with an empty result.')
  assert.equal(await run('echo', { ...says('No such note'), isError: true }), 'failed: No such note')
  assert.match(await run('broken'), /^failed: .*The disk is full/)
})

test('a configuration that cannot work is refused at the key that is wrong', () => {
  const faults = (config) =>
    mcp.schema.safeParse({ type: 'mcp', access: 'anyone', ...config }).error?.issues.map(({ path }) => path.join('.'))
  const url = 'https://notes.example.com/mcp'
  assert.equal(faults({ command: 'node', args: ['./notes-server.js'], env: {} }), undefined)
  assert.deepEqual(faults({}), [''])
  assert.deepEqual(faults({ url, command: 'node' }), [''])
  assert.deepEqual(faults({ url, env: {} }), ['env'])
  assert.deepEqual(faults({ command: 'node', headers: { 'X-User': '{{visitor.id}}' } }), ['headers'])
  assert.deepEqual(faults({ command: 'node', env: { USER_ID: '{{visitor.id}}' } }), ['env'])
  assert.deepEqual(faults({ url: `${url}/{{visitor.id}}` }), ['url'])
  assert.deepEqual(faults({ url: 'https://ada:secret@notes.example.com' }), ['url'])
  assert.deepEqual(faults({ url, arguments: { user: '{{user.id}}' } }), ['arguments.user'])
})
