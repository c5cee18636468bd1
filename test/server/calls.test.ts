import assert from 'node:assert/strict'
import { test } from 'node:test'
import { limits } from '../../protocol/limits.ts'
import { call } from '../support/provider.ts'
import { startPagehand, startShopApi } from '../support/server.ts'
import { until } from '../support/wait.ts'

/** A chat in which the model has just made these calls in one step. */
async function after(t, calls, settings = {}) {
  const pagehand = await startPagehand(t, settings)
  pagehand.provider.play(calls)
  const tab = await pagehand.visit()
  await tab.say('Please')
  return { ...pagehand, tab }
}

const everyClass = ['look', 'change', 'erase', 'poke'].map((name) => call(name))
const refused = 'not-run: mode'

for (const [mode, outcomes, offered] of [
  ['off', [refused, refused, refused, refused], []],
  [
    'read-only',
    ['done', refused, refused, refused],
    ['get_current_time', 'ask_visitor', 'list_scheduled_messages', 'look'],
  ],
  ['ask', ['done', 'asking', 'asking', 'asking']],
  ['auto', ['done', 'done', 'asking', 'asking']],
]) {
  test(`in ${mode}, each class of tool does what the table says`, async (t) => {
    const { tab, api, provider } = await after(t, everyClass, { portal: { mode } })
    await tab.until(() => tab.outcomes.join() === outcomes.join())
    assert.equal(api.ran().length, outcomes.filter((outcome) => outcome === 'done').length)
    if (offered) assert.deepEqual(provider.requests[0].toolNames, offered)
  })
}

test("the owner's rules and classes hold, in Auto too", async (t) => {
  const agent = { rules: { look: 'ask', change: 'never' }, classes: { poke: 'read' } }
  const { tab, provider } = await after(t, everyClass, { agent, portal: { mode: 'auto' } })
  await tab.until(() => tab.outcomes.join() === 'asking,not-run: not-allowed,asking,done')
  assert.ok(!provider.last().toolNames.includes('change'))
})

test('a stricter class holds for each tool of that name, and a looser one only for the first', async (t) => {
  const tools = ['shop', 'twin'].map((source) => ({ source, startOn: true }))
  const agent = { tools, classes: { look: 'destructive', erase: 'read' } }
  const { visit } = await startPagehand(t, { agent, sources: { twin: (await startShopApi(t)).source } })
  const groups = await (await visit()).tools()
  assert.deepEqual(
    groups.map(({ tools: [look, , erase] }) => [look.class, erase.class]),
    [
      ['destructive', 'read'],
      ['destructive', 'destructive'],
    ],
  )
})

test('a card holds the run; approving runs the call once, in whichever tab', async (t) => {
  const { tab, api, provider, visit } = await after(t, call('change', { hour: 15 }))
  const other = await visit({ token: tab.token })
  const [card] = other.calls
  assert.deepEqual([tab.status, card.input, card.card.canAllow, api.ran()], ['waiting', { hour: 15 }, true, []])

  await other.do('approve', { call: card.id })
  await assert.rejects(tab.do('approve', { call: card.id }), { code: 'too-late' })
  await tab.until(() => tab.status === 'idle')
  assert.deepEqual(api.requests, [{ tool: 'change', body: { hour: 15 } }])
  assert.deepEqual(provider.last().results, [{ did: 'change' }])
})

test('a card outlives a restart', async (t) => {
  const { tab, api, restart } = await after(t, call('erase'))
  await restart()
  await tab.follow()
  await tab.do('approve', { call: tab.calls[0].id })
  await tab.rests()
  assert.deepEqual(api.ran(), ['erase'])
})

test('a rule that the owner adds holds for a card that is already open', async (t) => {
  const { tab, api, restart } = await after(t, call('erase'))
  await restart({ agent: { rules: { erase: 'never' } } })
  await tab.follow()
  await tab.json(`/${tab.chat.id}/commands`, { id: 'approval-1', tab: tab.id, type: 'approve', call: tab.calls[0].id })
  await tab.until(() => tab.status === 'idle')
  assert.deepEqual([tab.outcomes, api.ran()], [['not-run: not-allowed'], []])
})

test('a decline and its reason reach the model, and last through a reload', async (t) => {
  const { tab, api, provider, visit } = await after(t, call('erase'))
  await tab.do('decline', { call: tab.calls[0].id, reason: 'I still want it' })
  await tab.rests()
  const reloaded = await visit({ token: tab.token })
  await reloaded.say('Thanks')
  assert.deepEqual([reloaded.outcomes, api.ran()], [['declined'], []])
  assert.partialDeepStrictEqual(provider.last().results, [{ status: 'declined', visitor_said: 'I still want it' }])
})

test('writing instead of answering cancels the card', async (t) => {
  const { tab, api, provider } = await after(t, call('erase'))
  await tab.say('Actually, something else')
  assert.deepEqual([tab.outcomes, api.ran()], [['cancelled: visitor-wrote'], []])
  assert.match(provider.last().heard.at(-1), /something else$/)
})

test('an unanswered card expires, and cannot be approved after', async (t) => {
  const { tab, api, provider } = await after(t, call('erase'), { agent: { approvalSeconds: 1 } })
  await tab.until(() => tab.status === 'idle')
  await assert.rejects(tab.do('approve', { call: tab.calls[0].id }), { code: 'too-late' })
  assert.deepEqual([tab.outcomes, api.ran(), provider.last().results[0].status], [['expired'], [], 'expired'])
})

test('three calls in a step have their own states, and the model goes on once, after all', async (t) => {
  const { tab, provider } = await after(t, [call('look', { hour: 1 }), call('change'), call('look', { hour: 2 })])
  await tab.until(() => tab.outcomes.join() === 'done,asking,done')
  assert.equal(provider.requests.length, 1)
  await tab.do('approve', { call: tab.calls[1].id })
  await tab.rests()
  assert.equal(provider.requests.length, 2)
  assert.deepEqual(
    provider.last().results.map(({ did }) => did),
    ['look', 'change', 'look'],
  )
})

test('a corrected argument is checked, used, recorded and told to the model', async (t) => {
  const { tab, api, provider } = await after(t, call('change', { hour: 15 }))
  const { id } = tab.calls[0]
  await assert.rejects(tab.do('approve', { call: id, input: { hour: 'four' } }), {
    code: 'bad-arguments',
    fields: ['hour'],
  })
  await tab.do('approve', { call: id, input: { hour: 16 } })
  await tab.rests()
  assert.deepEqual(api.requests[0].body, { hour: 16 })
  assert.partialDeepStrictEqual(tab.calls[0], { proposed: { hour: 15 }, input: { hour: 16 } })
  assert.deepEqual(provider.last().results, [
    { status: 'done', corrected_arguments: { hour: 16 }, result: { did: 'change' } },
  ])
})

test('a write can be allowed for the chat, until that is undone; a destructive tool cannot', async (t) => {
  const { tab, provider } = await after(t, [call('change'), call('erase')])
  for (const { id } of tab.calls) await tab.do('approve', { call: id, allow: true })
  await tab.rests()
  assert.deepEqual(tab.chat.head.settings.allowed, ['change'])

  provider.play(call('change'), 'Changed.', call('change'))
  await tab.say('Again')
  await tab.do('disallow', { tool: 'change' })
  await tab.say('And again')
  assert.deepEqual(tab.outcomes.slice(2), ['done', 'asking'])
})

test('a stricter mode ends an open card, and the model hears why', async (t) => {
  const { tab, provider } = await after(t, call('change'))
  await tab.do('choose', { mode: 'read-only' })
  await tab.rests()
  assert.deepEqual(tab.outcomes, ['not-run: mode'])
  assert.match(provider.last().results[0].reason, /mode/)
})

test('a portal can narrow the choice of modes and executions, for chats that exist too', async (t) => {
  const { visit, restart } = await startPagehand(t)
  const tab = await visit()
  await tab.do('choose', { mode: 'auto' })
  await restart({ portal: { modes: ['read-only', 'ask'], executions: ['hybrid'] } })
  const later = await visit({ token: tab.token })
  assert.equal(later.chat.head.settings.mode, 'ask')
  await assert.rejects(later.do('choose', { mode: 'auto' }), { code: 'forbidden' })
  await assert.rejects(later.do('choose', { execution: 'local' }), { code: 'forbidden' })
})

test('calls that make no sense get no card, and the model can mend them', async (t) => {
  const nonsense = [
    call('no.such tool'),
    call('change', { hour: 'noon' }),
    call('change', '{"hour":'),
    call('change', '[1]'),
    call('constructor'),
  ]
  const { tab, api, provider } = await after(t, nonsense)
  assert.deepEqual(
    tab.calls.map(({ cause }) => cause),
    ['unknown-tool', 'bad-arguments', 'bad-arguments', 'bad-arguments', 'unknown-tool'],
  )
  assert.match(provider.last().results[1].reason, /hour must be integer/)
  assert.deepEqual([tab.status, api.ran()], ['idle', []])
})

test('a flood of calls is cut off, and each still has a result', async (t) => {
  const { tab, api, provider } = await after(
    t,
    Array.from({ length: 40 }, () => call('look')),
  )
  assert.deepEqual(
    [api.ran().length, provider.last().results.length, tab.outcomes.at(-1)],
    [32, 40, 'not-run: too-many-calls'],
  )
})

test('a huge result is cut, and says so', async (t) => {
  const { provider, api, visit } = await startPagehand(t)
  api.answer = () => '😀'.repeat(100_000)
  provider.play(call('look'))
  await (await visit()).say('Look')
  const [result] = provider.last().results
  assert.ok(result.length <= limits.result)
  assert.match(result, /\[cut: \d+ characters in all\]$/)
})

test('Stop cancels a running read, and lets a running write finish', async (t) => {
  const { provider, api, visit } = await startPagehand(t, { portal: { mode: 'auto' } })
  const slow = Promise.withResolvers()
  api.answer = () => slow.promise
  provider.play([call('look'), call('change')])
  const tab = await visit()
  await tab.do('send', { text: 'Go' })
  await until(() => api.requests.length === 2)
  await tab.do('stop')
  slow.resolve('ok')
  await tab.rests()
  assert.deepEqual([tab.outcomes, provider.requests.length], [['cancelled: stopped', 'done'], 1])
})

test('a question takes an answer, never an approval', async (t) => {
  const { tab, provider } = await after(
    t,
    call('ask_visitor', { question: 'Which day?', choices: ['Monday', 'Friday'] }),
  )
  const [{ id, runsIn }] = tab.calls
  assert.equal(runsIn, 'visitor')
  await assert.rejects(tab.do('approve', { call: id }), { code: 'bad-request' })
  await tab.do('answer', { call: id, text: 'Friday' })
  await tab.rests()
  assert.deepEqual(provider.last().results, [{ answer: 'Friday' }])
})

test('a run pauses at its step limit; Continue or a message grants as many again', async (t) => {
  const { provider, api, visit } = await startPagehand(t, { agent: { stepLimit: 2 } })
  provider.otherwise = [call('look'), call('look')]
  const tab = await visit()
  await tab.say('Keep going')
  assert.deepEqual([tab.status, api.ran().length], ['paused', 4])
  await tab.do('resume')
  await tab.rests()
  assert.deepEqual([tab.status, api.ran().length], ['paused', 8])
  await tab.say('More')
  assert.deepEqual([tab.status, api.ran().length, new Set(tab.outcomes)], ['paused', 12, new Set(['done'])])
})

test('a source that the owner takes away runs nothing more, even for an open card', async (t) => {
  const { tab, api, restart } = await after(t, call('erase'))
  await restart({ agent: { tools: [] } })
  await tab.follow()
  await tab.do('approve', { call: tab.calls[0].id })
  await tab.rests()
  assert.deepEqual([tab.outcomes, api.ran()], [['not-run: not-allowed'], []])
})
