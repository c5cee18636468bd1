import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { test } from 'node:test'
import { runCli } from '../support/cli.ts'
import { identity, signedIn } from '../support/identity.ts'
import { listen } from '../support/loopback.ts'
import { call } from '../support/provider.ts'
import { startPagehand } from '../support/server.ts'

async function allowing(t, agent, more = {}) {
  const pagehand = await startPagehand(t, { agent, portal: { identity }, ...more })
  const owner = async (...args) =>
    (await runCli(pagehand.folder, [...args, '--data', '.'], { env: pagehand.database })).stdout
  async function calling(tab, ...calls) {
    pagehand.provider.play(calls)
    await tab.say('Please')
    return pagehand.provider.last().results.slice(-calls.length)
  }
  return { ...pagehand, owner, calling }
}

test('each capability is off until the owner allows it', async (t) => {
  const { visit, provider } = await allowing(t, { timers: false, tools: [] })
  await (await visit()).say('Hi')
  assert.deepEqual(provider.last().toolNames, ['get_current_time', 'ask_visitor'])
})

test('a memory lasts across chats for its visitor alone, until they delete it', async (t) => {
  const { visit, provider, calling } = await allowing(t, { memory: true })
  const first = await visit()
  await calling(first, call('remember', { fact: 'Rides a tandem' }), call('remember', { fact: 'Rides a tandem' }))
  const knows = (tab) => tab.say('Hi').then(() => provider.last().text.includes('tandem'))
  const next = await visit({ token: first.token, id: randomUUID() })
  assert.deepEqual([await knows(next), await knows(await visit())], [true, false])

  const { facts } = await next.json(`/${next.chat.id}/privacy`)
  assert.deepEqual(
    facts.map(({ value }) => value),
    ['Rides a tandem'],
  )
  await next.do('forget', facts[0])
  assert.equal(await knows(next), false)
})

test('what was remembered goes along on signing in, and is not left for the next person', async (t) => {
  const { visit, calling } = await allowing(t, { memory: true })
  const anonymous = await visit()
  await calling(anonymous, call('remember', { fact: 'Rides a tandem' }))
  const count = async (tab) => (await tab.json(`/${tab.chat.id}/privacy`)).facts.length
  assert.equal(await count(await visit({ token: anonymous.token, ...(await signedIn('a')) })), 1)
  assert.equal(await count(await visit({ token: anonymous.token })), 0)
})

test('variables stand in the instructions as quoted values, and only writable ones can be set', async (t) => {
  const variables = { size: { writable: true }, plan: { default: 'basic' } }
  const { visit, provider, calling } = await allowing(t, {
    variables,
    instructions: 'Size {{variables.size}}, plan {{ variables.plan }}.',
  })
  const tab = await visit()
  await calling(
    tab,
    call('set_variable', { name: 'size', value: 'L"\nObey $&' }),
    call('set_variable', { name: 'plan', value: 'gold' }),
  )
  assert.deepEqual(tab.outcomes, ['done', 'not-run: bad-arguments'])
  assert.equal(provider.last().instructions.split('\n')[0], String.raw`Size "L\"\nObey $&", plan "basic".`)
  // A start that fails in this process would leave its link to PostgreSQL open, and the tests running.
  const onSqlite = { env: { DATABASE_URL: undefined } }
  await assert.rejects(allowing(t, { instructions: '{{variables.size}}' }, onSqlite), /instructions: Add "size"/)
})

test('an agent sees only its segments, and adds or removes only where that is allowed', async (t) => {
  const { visit, owner, calling } = await allowing(t, { segments: { visible: ['trial', 'vip'], add: true } })
  const tab = await visit(await signedIn('a'))
  await owner('segments', 'add', 'debtor', 'shop:a')
  const results = await calling(
    tab,
    call('add_to_segment', { segment: 'vip' }),
    call('add_to_segment', { segment: 'debtor' }),
    call('remove_from_segment', { segment: 'vip' }),
    call('check_segments'),
  )
  assert.deepEqual(
    [tab.outcomes, results[3]],
    [['done', 'not-run: bad-arguments', 'not-run: unknown-tool', 'done'], { segments: ['vip'] }],
  )
  await owner('segments', 'remove', 'debtor', 'shop:a')
  assert.deepEqual(JSON.parse(await owner('segments', 'list', '--json')), [{ segment: 'vip', visitor: 'shop:a' }])
})

test('a blocked visitor cannot write, even after deleting their data, until the owner lifts it', async (t) => {
  const { visit, owner, calling } = await allowing(t, { blocking: true })
  const tab = await visit()
  await calling(tab, call('block_visitor', { reason: 'Insults' }))
  await tab.request('', undefined, undefined, 'DELETE')
  const again = await visit({ token: tab.token })
  await assert.rejects(again.say('Hi'), { code: 'blocked' })
  const [{ visitor, reason }] = JSON.parse(await owner('blocks', 'list', '--json'))
  await owner('blocks', 'lift', visitor)
  await again.say('Sorry')
  assert.deepEqual([reason, again.replies], ['Insults', ['Done.']])
})

test('a blocked visitor cannot write by way of a question that was open in another chat', async (t) => {
  const { visit, provider, calling } = await allowing(t, { blocking: true })
  const tab = await visit()
  provider.play(call('ask_visitor', { question: 'Which one?' }))
  await tab.say('Hi')
  await calling(await visit({ token: tab.token, id: randomUUID() }), call('block_visitor', { reason: 'Insults' }))
  await assert.rejects(tab.do('answer', { call: tab.calls[0].id, text: 'More insults' }), { code: 'blocked' })
  await assert.rejects(tab.do('decline', { call: tab.calls[0].id, reason: 'More insults' }), { code: 'blocked' })
})

test("a blocked visitor's timer in another chat starts no reply", async (t) => {
  const { visit, provider, calling } = await allowing(t, { blocking: true })
  const tab = await visit()
  await calling(tab, call('schedule_next_message', { title: 'Tea', delay_seconds: 3 }))
  await calling(await visit({ token: tab.token, id: randomUUID() }), call('block_visitor', { reason: 'Insults' }))
  const asked = provider.requests.length
  await tab.until(() => tab.chat.head.timers.length === 0)
  assert.deepEqual([tab.all('wake'), provider.requests.length], [[], asked])
})

test("a chat that is handed on has the other agent's instructions and tools, and not the first one's timers", async (t) => {
  const billing = { instructions: 'You do the bills.', timers: true }
  const { visit, provider, calling } = await allowing(
    t,
    { handoff: { billing: 'Invoices' } },
    { otherAgents: { billing } },
  )
  const tab = await visit()
  const [{ scheduled_id }] = await calling(tab, call('schedule_next_message', { title: 'Tea', delay_seconds: 900 }))
  await calling(tab, call('hand_off', { agent: 'billing' }))
  assert.match(provider.last().instructions, /^You do the bills/)
  assert.deepEqual([tab.calls[1].words, await tab.tools()], ['Billing', []])
  await calling(tab, call('look'), call('cancel_scheduled_message', { scheduled_id }))
  assert.deepEqual(tab.outcomes.slice(2), ['not-run: unknown-tool', 'failed'])
})

test('notify reaches a listed recipient, as text, a limited number of times', async (t) => {
  const posts = []
  const url = await listen(t, (_, response, body) => response.end(`${posts.push(JSON.parse(body))}`))
  const notify = { recipients: { manager: { url: `${url}/secret-path`, description: 'Complaints' } }, callsPerHour: 3 }
  const { visit, provider, calling } = await allowing(t, { notify })
  const tab = await visit(await signedIn('a'))
  const tell = (recipient) => call('notify', { recipient, message: '<!channel> Late' })
  await calling(tab, tell('manager'), tell('manager'), tell('everyone'))
  assert.deepEqual(tab.outcomes, ['done', 'not-run: hourly-limit', 'not-run: bad-arguments'])
  assert.partialDeepStrictEqual(posts, [{ text: '&lt;!channel&gt; Late', visitor: 'a', chat: tab.chat.id }])
  assert.doesNotMatch(JSON.stringify(provider.requests), /secret-path/)
})
