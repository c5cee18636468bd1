import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { call, heldTurn } from '../support/provider.ts'
import { startPagehand } from '../support/server.ts'
import { until } from '../support/wait.ts'

const remove = (url, token, chat) =>
  fetch(`${url}/api/portals/shop/chats/${chat}`, { method: 'DELETE', headers: { authorization: `Bearer ${token}` } })
const errorsIn = (logs) => logs.filter(({ level }) => level >= 50)

test("the list has a visitor's own chats, latest first, with what is unread and pending", async (t) => {
  const { provider, visit } = await startPagehand(t)
  await (await visit()).say("Someone else's")
  const first = await visit()
  provider.play(call('schedule_next_message', { title: 'Tea', delay_seconds: 600 }), 'I will.')
  await first.say('Remind\n  me')
  const second = await visit({ token: first.token, id: randomUUID() })
  await second.say('😀'.repeat(100))
  await second.do('read', { entry: 2 })

  const list = await first.json('')
  assert.deepEqual(
    list.map(({ id, title, unread, timers, dueAt }) => [id, title, unread, timers, dueAt]),
    [
      [second.chat.id, `${'😀'.repeat(80)}…`, 0, 0, undefined],
      [first.chat.id, 'Remind me', 1, 1, first.chat.head.timers[0].dueAt],
    ],
  )
})

test("resuming gives that chat, or the latest if it is gone or another's, and never makes it anew", async (t) => {
  const { visit, url } = await startPagehand(t)
  const [first, stranger] = [await visit(), await visit()]
  const second = await visit({ token: first.token, id: randomUUID() })
  await second.say('Hi')
  const resumed = async (resume) => (await first.json('', { resume })).id
  assert.equal(await resumed(first.chat.id), first.chat.id)
  assert.equal(await resumed(stranger.chat.id), second.chat.id)
  await remove(url, first.token, first.chat.id)
  assert.equal(await resumed(first.chat.id), second.chat.id)
})

test('only its visitor can delete a chat', async (t) => {
  const { visit, url } = await startPagehand(t)
  const [owner, stranger] = [await visit(), await visit()]
  assert.equal((await remove(url, stranger.token, owner.chat.id)).status, 404)
  assert.equal((await owner.json('')).length, 1)
})

test('deleting a chat stops its reply and its timers, and leaves nothing to read', async (t) => {
  const { provider, visit, url, logs } = await startPagehand(t)
  const tab = await visit()
  const turn = heldTurn('Half a')
  provider.play(call('schedule_next_message', { title: 'Tea', delay_seconds: 1 }), turn)
  await tab.do('send', { text: 'Remind me' })
  await tab.until(() => tab.chat.writing)

  assert.equal((await remove(url, tab.token, tab.chat.id)).status, 200)
  await until(() => turn.closed)
  await sleep(1_400)
  assert.equal(provider.requests.length, 2)
  assert.deepEqual(await tab.json(''), [])
  await assert.rejects(tab.json(`/${tab.chat.id}/entries?before=9`), { code: 'not-found' })
  assert.deepEqual(errorsIn(logs), [])
})

test('a change that has begun finishes when its chat is deleted, and the model hears no more', async (t) => {
  const { provider, api, visit, url, logs } = await startPagehand(t, { portal: { mode: 'auto' } })
  const tab = await visit()
  const answer = Promise.withResolvers()
  api.answer = () => answer.promise
  provider.play(call('change'))
  await tab.do('send', { text: 'Change it' })
  await until(() => api.requests.length === 1)
  await remove(url, tab.token, tab.chat.id)
  answer.resolve({})
  await sleep(400)
  assert.deepEqual([api.ran(), provider.requests.length, errorsIn(logs)], [['change'], 1, []])
})

test('a retry replaces the last reply, keeps its calls, and runs none again', async (t) => {
  const { provider, api, visit } = await startPagehand(t)
  const tab = await visit()
  provider.play(call('look'), 'A poor answer.', 'A better one.')
  await tab.say('Look')
  const entry = tab.chat.entries.at(-1).id
  await tab.do('retry', { entry })
  await tab.rests()
  assert.deepEqual([tab.replies, tab.outcomes, api.ran()], [['A better one.'], ['done'], ['look']])
  assert.deepEqual(provider.last().results, [{ did: 'look' }])
  await assert.rejects(tab.do('retry', { entry }), { code: 'too-late' })

  await tab.say('Thanks')
  assert.doesNotMatch(provider.last().text, /poor/)
})

test('a reply that follows a change cannot be retried, and the next one can', async (t) => {
  const { provider, visit } = await startPagehand(t, { portal: { mode: 'auto' } })
  const tab = await visit()
  const retry = () => tab.do('retry', { entry: tab.chat.entries.at(-1).id })
  provider.play(call('change'), 'Changed.', 'Welcome.', 'My pleasure.')
  await tab.say('Change it')
  await assert.rejects(retry(), { code: 'too-late' })
  await tab.say('Thanks')
  await retry()
  await tab.rests()
  assert.deepEqual(tab.replies, ['Changed.', 'My pleasure.'])
})
