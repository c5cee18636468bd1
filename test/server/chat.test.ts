import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { test } from 'node:test'
import { limits } from '../../protocol/limits.ts'
import { call, heldTurn } from '../support/provider.ts'
import { startPagehand } from '../support/server.ts'
import { until } from '../support/wait.ts'

test('a message gets a reply, which streams before it is stored', async (t) => {
  const { provider, visit } = await startPagehand(t)
  const turn = heldTurn('Hello')
  provider.play(turn)
  const tab = await visit()
  await tab.do('send', { text: 'Hi' })
  await tab.until(() => tab.chat.writing?.text === 'Hello')
  assert.equal(tab.status, 'working')
  turn.finish(' there')
  await tab.rests()
  assert.deepEqual(tab.replies, ['Hello there'])
  assert.match(provider.last().instructions, /^You help the customers of a shop\./)
})

test('a tab that opens in mid-reply gets all of it, with no gap or repeat', async (t) => {
  const { provider, visit } = await startPagehand(t)
  const turn = heldTurn('one ')
  provider.play(turn)
  const first = await visit()
  await first.do('send', { text: 'Count' })
  await first.until(() => first.chat.writing)
  first.leave()
  turn.send('two ')

  const second = await visit({ token: first.token })
  await second.until(() => second.chat.writing?.text === 'one two ')
  await first.follow()
  turn.send('three')
  for (const tab of [first, second]) await tab.until(() => tab.chat.writing?.text === 'one two three')
  assert.equal(provider.requests.length, 1)
})

test('many deltas travel as few events', async (t) => {
  const { provider, visit } = await startPagehand(t)
  const turn = heldTurn('.')
  provider.play(turn)
  const tab = await visit()
  await tab.do('send', { text: 'Go' })
  await until(() => turn.started)
  for (let count = 0; count < 1_999; count++) turn.send('.')
  await tab.until(() => tab.chat.writing?.text.length === 2_000)
  const texts = tab.events.filter(({ type }) => type === 'text')
  assert.ok(texts.length < 200, `${texts.length} events`)
  assert.equal(texts.map(({ text }) => text).join('').length, 2_000)
})

test('Stop ends the request, keeps what was written, and the chat goes on', async (t) => {
  const { provider, visit } = await startPagehand(t)
  const turn = heldTurn('So far')
  provider.play(turn)
  const tab = await visit()
  await tab.do('send', { text: 'Go' })
  await tab.until(() => tab.chat.writing)
  await tab.do('stop')
  await until(() => turn.closed)
  await tab.until(() => tab.all('reply')[0].state === 'stopped')
  await tab.say('Again')
  assert.deepEqual(tab.replies, ['So far', 'Done.'])
  assert.deepEqual(provider.last().said, ['So far'])
})

test('one message posted 100 times is one run', async (t) => {
  const { provider, visit } = await startPagehand(t)
  const tab = await visit()
  const command = { id: randomUUID(), tab: tab.id, type: 'send', text: 'Once' }
  await Promise.all(Array.from({ length: 100 }, () => tab.json(`/${tab.chat.id}/commands`, command)))
  await tab.until(() => tab.replies.length > 0)
  assert.equal(tab.all('message').length, 1)
  assert.equal(provider.requests.length, 1)
})

test('a message sent during a reply is answered next, and holds back the calls of that reply', async (t) => {
  const { provider, api, visit } = await startPagehand(t, { portal: { mode: 'auto' } })
  const turn = heldTurn('On it.')
  provider.play(turn)
  const tab = await visit()
  await tab.do('send', { text: 'Change it' })
  await until(() => turn.started)
  await tab.do('send', { text: 'No, wait' })
  turn.finish(call('change'))
  await tab.rests()
  assert.deepEqual(tab.outcomes, ['cancelled: visitor-wrote'])
  assert.deepEqual(api.ran(), [])
  assert.match(provider.last().heard.at(-1), /No, wait$/)
})

test('a reply in progress starts again after a restart, and replaces its text', async (t) => {
  const { provider, visit, restart } = await startPagehand(t)
  provider.play(heldTurn('First try'), 'Second try')
  const tab = await visit()
  await tab.do('send', { text: 'Go' })
  await tab.until(() => tab.chat.writing)
  await restart()
  await tab.follow()
  await tab.rests()
  assert.deepEqual(tab.replies, ['Second try'])
})

test('a visitor has several chats, and opens the latest by default', async (t) => {
  const { provider, visit } = await startPagehand(t)
  const first = await visit()
  await first.say('About apples')
  const second = await visit({ token: first.token, id: randomUUID() })
  await second.say('About pears')
  assert.doesNotMatch(provider.last().text, /apples/)
  assert.equal((await visit({ token: first.token })).chat.id, second.chat.id)
})

test('a long chat comes by page', async (t) => {
  const { visit } = await startPagehand(t)
  const tab = await visit()
  for (let count = 0; count < 30; count++) await tab.say(`Message ${count}`)
  const { chat } = await visit({ token: tab.token })
  const older = await tab.json(`/${chat.id}/entries?before=${chat.entries[0].id}`)
  assert.deepEqual([chat.hasOlder, older.hasOlder], [true, false])
  assert.deepEqual([...older.entries, ...chat.entries], tab.chat.entries)
})

test('the oldest of many streams is told to poll, and polling misses nothing', async (t) => {
  const { visit } = await startPagehand(t)
  const oldest = await visit()
  const others = []
  for (let count = 0; count < 3; count++) others.push(await visit({ token: oldest.token }))
  await oldest.until(() => oldest.events.some(({ type }) => type === 'poll'))
  await others[0].say('Hi')
  const polled = await oldest.request(`/${oldest.chat.id}/events?after=${oldest.chat.seq}&tab=${oldest.id}&once`)
  assert.match(await polled.text(), /"text":"Done\."/)
})

test('one visitor can neither read nor drive the chat of another', async (t) => {
  const { provider, api, visit } = await startPagehand(t)
  provider.play(call('erase'))
  const owner = await visit()
  await owner.say('Erase it')
  const other = await visit()
  const { id } = owner.chat
  const approval = { id: randomUUID(), tab: owner.id, type: 'approve', call: owner.calls[0].id }

  const attempts = [
    ['', { id }],
    [`/${id}/commands`, approval],
    [`/${id}/events?after=0&tab=${owner.id}`],
    [`/${id}/entries?before=99`],
    [`/${id}/tools`],
  ]
  for (const [path, body] of attempts) await assert.rejects(other.json(path, body), { code: 'not-found' })
  await assert.rejects(other.do('approve', { call: approval.call }), { code: 'not-found' })
  await assert.rejects(visit({ token: 'short' }), { code: 'unauthorized' })
  assert.deepEqual(api.ran(), [])
})

test("a server tool's result stays on the server", async (t) => {
  const { provider, api, visit } = await startPagehand(t)
  api.answer = () => ({ margin: 'for staff only' })
  provider.play(call('look'))
  const tab = await visit()
  await tab.say('Look')
  assert.deepEqual(provider.last().results, [{ margin: 'for staff only' }])
  assert.doesNotMatch(JSON.stringify([tab.events, await tab.json('', {})]), /staff only/)
})

test('a malformed or oversized command is refused with its cause, and changes nothing', async (t) => {
  const { visit } = await startPagehand(t)
  const tab = await visit()
  const path = `/${tab.chat.id}/commands`
  await assert.rejects(tab.json(path, '{"id":'), { code: 'bad-request', message: /not JSON/ })
  await assert.rejects(tab.json(path, '['.repeat(50_000) + ']'.repeat(50_000)), {
    code: 'too-large',
    message: /nested/,
  })
  await assert.rejects(tab.do('send', { text: '  ' }), { code: 'bad-request', message: /^text/ })
  await assert.rejects(tab.do('send', { text: 'x'.repeat(limits.message + 1) }), { code: 'too-large' })
  await assert.rejects(tab.do('rewrite-history'), { code: 'bad-request' })
  assert.equal((await tab.json('', {})).seq, 0)
})

test('the model is told of a Stop, between the stopped request and the next', async (t) => {
  const { provider, visit } = await startPagehand(t)
  const turn = heldTurn()
  provider.play(turn)
  const tab = await visit()
  await tab.do('send', { text: 'Change my address' })
  await until(() => turn.started)
  await tab.do('send', { text: 'And my name' })
  await tab.do('stop')
  await tab.say('Hello')
  assert.match(provider.last().heard.join(), /Change my address\nAnd my name\n.*"visitor_pressed":"Stop.*\nHello$/s)
})

test('a tab that is far behind catches up in parts, and long entries come in smaller pages', async (t) => {
  const { provider, visit } = await startPagehand(t)
  const behind = await visit()
  behind.leave()
  const tab = await visit({ token: behind.token })
  for (let count = 0; count < 60; count++) {
    provider.play('A long answer. '.repeat(1_000))
    await tab.say(`${count} `.repeat(5_000))
  }
  await behind.follow()
  await behind.until(() => behind.chat.seq === tab.chat.seq)
  assert.deepEqual([behind.chat.entries, behind.events.length], [tab.chat.entries, 4])

  const { entries, hasOlder } = await tab.json('', {})
  assert.deepEqual([entries.length < 30, hasOlder, entries], [true, true, tab.chat.entries.slice(-entries.length)])
})

test('a body that comes in chunks, as some proxies send it, is taken up to the same limit', async (t) => {
  const { url, visit } = await startPagehand(t)
  const { token, chat } = await visit()
  const open = (padding) =>
    fetch(`${url}/api/portals/shop/chats`, {
      method: 'POST',
      headers: { authorization: `Bearer ${token}` },
      body: new Blob(['{}', ' '.repeat(padding)]).stream(),
      duplex: 'half',
    })
  assert.equal((await (await open(0)).json()).id, chat.id)
  assert.equal((await open(2_100_000)).status, 413)
})

test('a long chat is sent compressed and whole, and a short one as it is', async (t) => {
  const { provider, visit } = await startPagehand(t)
  const tab = await visit()
  async function open() {
    const response = await tab.request('', {})
    return [response.headers.get('content-encoding'), (await response.json()).entries.at(-1)?.text]
  }
  assert.deepEqual(await open(), [null, undefined])
  for (const [reply, encoding] of [
    ['好的', null],
    ['好的'.repeat(1_000), 'gzip'],
  ]) {
    provider.play(reply)
    await tab.say('你好')
    assert.deepEqual(await open(), [encoding, reply])
  }
})
