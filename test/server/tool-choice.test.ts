import assert from 'node:assert/strict'
import { test } from 'node:test'
import { call } from '../support/provider.ts'
import { startPagehand } from '../support/server.ts'

/** A source of 2,000 tools, one of which books a repair. */
function withDepot(t, binding = {}) {
  const tool = (description) => ({ description, url: 'http://127.0.0.1:9/unused' })
  const filler = Array.from({ length: 1_999 }, (_, index) => [
    `report${index}`,
    tool(`Sales figures of region ${index}`),
  ])
  const tools = { ...Object.fromEntries(filler), bookRepair: tool('Books a slot in the workshop') }
  return startPagehand(t, {
    model: { contextTokens: 100_000 },
    sources: { depot: { type: 'api', access: 'anyone', title: 'The depot', tools } },
    agent: { tools: [{ source: 'depot', ...binding }] },
  })
}

test('tools that are off cost one line, until find_tools switches the best on', async (t) => {
  const { provider, visit } = await withDepot(t)
  provider.play(call('bookRepair'), call('find_tools', { query: 'book repairs' }))
  const tab = await visit()
  await tab.say('My brakes squeak')
  const [first] = provider.requests
  assert.match(first.instructions, /Tools that are off: 2000 of "The depot"/)
  assert.ok(first.toolNames.length < 10)
  assert.deepEqual(tab.outcomes, ['not-run: switched-off', 'done'])
  assert.deepEqual(tab.chat.head.settings.ticks, { depot: { tools: { bookRepair: true } } })

  await tab.say('And later')
  assert.ok(provider.last().toolNames.includes('bookRepair'))
})

for (const [what, tick] of [
  ['tool', { tools: ['bookRepair'] }],
  ['group', {}],
]) {
  test(`the model does not switch on a ${what} that the visitor unticked, even before the first message`, async (t) => {
    const { provider, visit } = await withDepot(t)
    const tab = await visit()
    await tab.do('tick', { group: 'depot', on: false, ...tick })
    provider.play(call('find_tools', { query: 'book repair' }))
    await tab.say('My brakes squeak')
    assert.deepEqual(provider.last().results, [{ switched_on: [] }])
    assert.ok(!provider.last().toolNames.includes('bookRepair'))
  })
}

test('with more tools on than a request holds, the rest can be found', async (t) => {
  const { provider, visit } = await withDepot(t, { startOn: true })
  provider.play(call('find_tools', { query: 'workshop' }))
  await (await visit()).say('My brakes squeak')
  const has = ({ toolNames }) => [toolNames.length, toolNames.includes('bookRepair')]
  assert.deepEqual(provider.requests.map(has), [
    [128, false],
    [128, true],
  ])
})

test('find_tools finds nothing that the mode or a rule forbids', async (t) => {
  const agent = { tools: [{ source: 'shop' }], rules: { look: 'never' } }
  const { provider, visit } = await startPagehand(t, { agent, portal: { mode: 'read-only' } })
  provider.play(call('find_tools', { query: 'look change erase poke' }))
  await (await visit()).say('Anything')
  assert.deepEqual(provider.last().results, [{ switched_on: [] }])
})

test('the panel gets the bound tools with their facts, and no address', async (t) => {
  const agent = { tools: [{ source: 'shop', only: ['erase'] }], rules: { erase: 'ask' } }
  const { visit } = await startPagehand(t, { agent })
  const facts = { class: 'destructive', origin: 'source', group: 'shop', startsOn: false, rule: 'ask' }
  assert.deepEqual(await (await visit()).tools(), [
    {
      key: 'shop',
      title: 'Shop',
      tools: [{ name: 'erase', title: 'Erase', description: "The shop's erase", ...facts }],
    },
  ])
})
