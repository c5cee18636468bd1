import assert from 'node:assert/strict'
import { test } from 'node:test'
import { Webhook } from 'standardwebhooks'
import { identity, signedIn } from '../support/identity.ts'
import { listen } from '../support/loopback.ts'
import { call } from '../support/provider.ts'
import { startPagehand, startShopApi } from '../support/server.ts'
import { until } from '../support/wait.ts'

const secret = `whsec_${btoa('thirty-two bytes that sign hooks')}`

/** A server whose webhooks go to a site that checks them with the scheme's own library. */
async function hooked(t, webhook, settings = {}) {
  const site = { got: [], statuses: [] }
  const url = await listen(t, ({ headers }, response, body) => {
    site.got.push({ id: headers['webhook-id'], ...new Webhook(secret).verify(body, headers) })
    response.writeHead(site.statuses.shift() ?? 204, { location: '/elsewhere' }).end()
  })
  const server = await startPagehand(t, {
    ...settings,
    webhooks: { ...settings.webhooks, site: { url, secret, ...webhook } },
  })
  const arrived = async (count) => (await until(() => site.got.length >= count && site.got)).map(({ data }) => data)
  return { ...server, site, arrived }
}

test('a chat begins once, with its first message', async (t) => {
  const { visit, site, arrived } = await hooked(t, { events: ['chat.started'] }, { portal: { identity } })
  const [ann, stranger] = [await visit(await signedIn('ann')), await visit(), await visit()]
  await ann.say('Hello')
  await ann.say('Again')
  await arrived(1)
  await stranger.say('Hello')
  assert.deepEqual(await arrived(2), [
    { portal: 'shop', chat: ann.chat.id, visitor: 'ann' },
    { portal: 'shop', chat: stranger.chat.id, visitor: null },
  ])
  assert.equal(site.got[0].type, 'chat.started')
})

test("a timer's reply that nobody reads is reported; one that is read or deleted is not", async (t) => {
  const { visit, provider, arrived } = await hooked(t, { events: ['reply.unread'], unreadSeconds: 2 })
  const [deleted, tab] = [await visit(), await visit()]
  await deleted.say('Forget this')
  await deleted.request(`/${deleted.chat.id}`, undefined, undefined, 'DELETE')
  provider.play(call('schedule_next_message', { title: 'Bike', delay_seconds: 1 }), 'I will.', 'Your bike is ready.')
  await tab.say('Remind me')
  await tab.do('read', { entry: tab.all('reply').find(({ text }) => text === 'I will.').id })
  tab.leave()
  assert.deepEqual(await arrived(1), [
    { portal: 'shop', chat: tab.chat.id, visitor: null, language: 'en', text: 'Your bike is ready.' },
  ])
})

test('each limit is reported once, however often it is met', async (t) => {
  const { source } = await startShopApi(t)
  source.tools.look.callsPerHour = 1
  const settings = { portal: { limits: { visitorCreditsPerDay: 2 } }, sources: { shop: source } }
  const { visit, provider, arrived } = await hooked(t, { events: ['limit.reached'] }, settings)
  const tab = await visit()
  provider.play([call('look'), call('look'), call('look')])
  await tab.say('Look thrice')
  await arrived(1)
  for (const text of ['More', 'And more']) await assert.rejects(tab.say(text), { code: 'daily-limit' })
  assert.deepEqual(await arrived(2), [
    { portal: 'shop', limit: 'callsPerHour', tool: 'look' },
    { portal: 'shop', limit: 'visitorCreditsPerDay' },
  ])
})

test('one that is not accepted comes again with the same id, after a restart too, and follows no redirect', async (t) => {
  const { visit, site, restart, logs, arrived } = await hooked(t, { events: ['chat.started'] })
  site.statuses.push(307)
  await (await visit()).say('Hello')
  await until(() => logs.some(({ cause }) => cause === 'HTTP 307'))
  assert.equal(site.got.length, 1)
  await restart()
  await arrived(2)
  assert.deepEqual(site.got[1], site.got[0])
})

test('a receiver that hangs holds up no other', async (t) => {
  const url = await listen(t, () => {})
  const stuck = Object.fromEntries(
    [1, 2, 3].map((number) => [`stuck${number}`, { url, secret, events: ['chat.started'] }]),
  )
  const { visit, site } = await hooked(t, { events: ['chat.started'] }, { webhooks: stuck })
  for (let chat = 0; chat < 25; chat++) await (await visit()).do('send', { text: 'Hello' })
  await until(() => site.got.length === 25, undefined, 5_000)
  assert.equal(new Set(site.got.map(({ id }) => id)).size, 25)
})

test('one that is being answered as the server stops is not sent again', async (t) => {
  const ids = []
  const url = await listen(t, ({ headers }, response) => {
    ids.push(headers['webhook-id'])
    setTimeout(() => response.end(), 300)
  })
  const { visit, restart, logs } = await startPagehand(t, { webhooks: { slow: { url, secret } } })
  await (await visit()).do('send', { text: 'Hello' })
  await until(() => ids.length > 0)
  await restart()
  assert.deepEqual(
    logs.filter(({ webhook }) => webhook),
    [],
  )
})

test('an address with a password, which could never be sent to, is refused', async (t) => {
  const webhooks = { site: { url: 'http://kim:password@127.0.0.1/hooks', secret } }
  await assert.rejects(startPagehand(t, { webhooks }), /webhooks\.site\.url: Remove the name and password/)
})
