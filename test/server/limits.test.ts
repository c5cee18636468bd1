import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { test } from 'node:test'
import { identity, signedIn } from '../support/identity.ts'
import { call, heldTurn } from '../support/provider.ts'
import { startPagehand } from '../support/server.ts'
import { pageTool } from '../support/visitor.ts'
import { until } from '../support/wait.ts'

const within = (t, limits, more = {}) => startPagehand(t, { portal: { limits, identity }, ...more })
const from = (address) => ({ headers: { 'x-forwarded-for': address } })

/** Says something as each tab in turn, and gives what each was told. */
async function outcomesOf(tabs) {
  const outcomes = []
  for (const tab of tabs)
    outcomes.push(
      await (await tab).say('Hi').then(
        () => 'ok',
        ({ code }) => code,
      ),
    )
  return outcomes
}

test('with no configuration, a visitor has 20 messages a minute', async (t) => {
  const { visit, provider } = await within(t, undefined)
  const tab = await visit()
  assert.deepEqual((await outcomesOf(Array(21).fill(tab))).slice(19), ['ok', 'too-many'])
  await assert.rejects(tab.say('Hi'), { message: /limits\.messagesPerMinute/ })
  assert.equal(provider.requests.length, 20)
  const later = Date.now() + 60_001
  t.mock.method(Date, 'now', () => later)
  assert.deepEqual(await outcomesOf([tab]), ['ok'])
})

test('neither new anonymous visitors nor a forwarded address get round the limit, and signed-in ones are spared', async (t) => {
  const { visit, logs } = await within(t, { messagesPerMinute: 1 })
  const tabs = [1, 2, 3, 4].map((last) => visit(from(`192.0.2.${last}`)))
  assert.deepEqual(await outcomesOf([...tabs, visit(await signedIn('a'))]), ['ok', 'ok', 'ok', 'too-many', 'ok'])
  assert.equal(logs.filter(({ msg }) => msg.includes('--trust-proxy')).length, 1)
})

test('a proxy that the owner named is believed, for its own hop alone', async (t) => {
  const { visit } = await within(t, { addressMessagesPerMinute: 1 }, { trustProxy: ['loopback'] })
  const addresses = ['192.0.2.1', '192.0.2.2', '198.51.100.9, 192.0.2.2:4711', '2001:db8::1', '2001:db8::2']
  assert.deepEqual(await outcomesOf(addresses.map((address) => visit(from(address)))), [
    'ok',
    'ok',
    'too-many',
    'ok',
    'too-many',
  ])
})

test("a reply costs one credit or, with an API tool, two, until the day's are gone", async (t) => {
  const { visit, provider } = await within(t, { creditsPerDay: 4 })
  provider.play(call('get_current_time'), 'One.', call('look'), call('look'), 'Three.')
  assert.deepEqual(await outcomesOf([visit(), visit(), visit(), visit()]), ['ok', 'ok', 'ok', 'daily-limit'])
})

test('one visitor cannot use up the credits of all, and Stop saves none', async (t) => {
  const { visit, provider } = await within(t, { visitorCreditsPerDay: 1 })
  const turn = heldTurn('So far')
  provider.play(turn)
  const tab = await visit()
  await tab.do('send', { text: 'Hi' })
  await until(() => turn.started)
  await tab.do('stop')
  assert.deepEqual(await outcomesOf([tab, visit()]), ['daily-limit', 'ok'])
})

test('Retry costs a credit, unless the provider had turned the request away', async (t) => {
  const { visit, provider } = await within(t, { creditsPerDay: 3 })
  provider.play(({ response }) => response.writeHead(401).end('{}'))
  provider.otherwise = ' '
  const tab = await visit()
  await tab.say('Answer with one space')
  for (let count = 0; count < 3; count++) await tab.do('resume').then(tab.rests)
  await assert.rejects(tab.do('resume'), { code: 'daily-limit' })
  assert.equal(provider.requests.length, 4)
})

test('an address can store only so much in a day', async (t) => {
  const tab = await (await within(t, { addressMegabytesPerDay: 1 })).visit()
  const tools = Array.from({ length: 150 }, (_, index) =>
    pageTool(`tool${index}`, 'read', { description: 'x'.repeat(4_000) }),
  )
  await tab.showPage({ tools })
  await assert.rejects(tab.showPage({ tools }), { message: /addressMegabytesPerDay/ })
})

test('many chats at once take no more credits than there are', async (t) => {
  const { visit, provider } = await within(t, { creditsPerDay: 3 })
  const tabs = await Promise.all(Array.from({ length: 12 }, () => visit()))
  await Promise.allSettled(tabs.map((tab) => tab.say('Hi')))
  assert.equal(provider.requests.length, 3)
})

test('a timer that meets the limit says so, and Retry works the next day', async (t) => {
  const { visit, provider } = await within(t, { creditsPerDay: 1 })
  provider.play(call('schedule_next_message', { title: 'Tea', delay_seconds: 0.2 }), 'I will.', 'Tea is ready.')
  const tab = await visit()
  await tab.do('send', { text: 'Remind me' })
  await tab.until(() => tab.chat.head.activity.failure === 'limit')
  const tomorrow = Date.now() + 86_400_000
  t.mock.method(Date, 'now', () => tomorrow)
  await tab.do('resume')
  await tab.rests()
  assert.deepEqual(tab.replies, ['I will.', 'Tea is ready.'])
})

test('new chats, open streams and requests have limits for each address', async (t) => {
  const chats = await within(t, { addressChatsPerHour: 2 })
  const { token } = await chats.visit()
  await chats.visit({ token, id: randomUUID() })
  await chats.visit({ token })
  await assert.rejects(chats.visit(), { code: 'too-many', message: /addressChatsPerHour/ })

  const tab = await (await within(t, { addressStreams: 1, addressRequestsPerMinute: 50 })).visit()
  await assert.rejects(tab.json(`/${tab.chat.id}/events?after=0&tab=${tab.id}`), { message: /addressStreams/ })
  const now = Date.now()
  t.mock.method(Date, 'now', () => now)
  await tab.request('', { padding: 'x'.repeat(600_000) })
  await assert.rejects(tab.json('', {}), { message: /addressRequestsPerMinute/ })
})
