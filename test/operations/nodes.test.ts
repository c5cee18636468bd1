import assert from 'node:assert/strict'
import { describe, test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { postgresUrl, query } from '../support/database.ts'
import { listen } from '../support/loopback.ts'
import { call, heldTurn } from '../support/provider.ts'
import { visit } from '../support/visitor.ts'
import { until } from '../support/wait.ts'
import { deployment } from './support.ts'

/** A reply is being written on the first node, and followed from the second, which started in the middle of it. */
async function inMidReply(t, settings = {}) {
  const scene = await deployment(t, settings)
  const first = await scene.start()
  const turn = heldTurn('日本語 '.repeat(2_000))
  scene.provider.play(turn)
  const sender = await visit(t, first.url)
  await sender.do('send', { text: 'Go' })
  await until(() => turn.started)

  const second = await scene.start()
  const tab = await visit(t, second.url, { token: sender.token })
  turn.send('and more')
  await tab.until(() => tab.chat.writing?.text === `${'日本語 '.repeat(2_000)}and more`)
  return { ...scene, first, second, turn, tab }
}

describe('several nodes', { skip: !postgresUrl, concurrency: 2 }, () => {
  test('a reply is followed and stopped from another node', async (t) => {
    const { tab, turn } = await inMidReply(t)
    await tab.do('stop')
    await until(() => turn.closed)
    await tab.until(() => tab.replies[0]?.endsWith('and more'))
  })

  test('after a kill, a third node restarts the step', async (t) => {
    const { tab, first, second, start, provider } = await inMidReply(t)
    const third = await start()
    await Promise.all([first.stop('SIGKILL'), second.stop('SIGKILL')])
    const later = await visit(t, third.url, { token: tab.token })
    await later.rests()
    assert.deepEqual([later.replies, provider.requests.length], [['Done.'], 2])
  })

  test("a node that is slow to take up a version waits for it, and fails no chat of that version's new portal", async (t) => {
    const { provider, api, start, run, save, draft } = await deployment(t)
    const held = Promise.withResolvers()
    const document = { openapi: '3.1.0', paths: { '/far': { get: { operationId: 'far' } } } }
    const url = await listen(t, async ({ url }, response) => {
      if (url === '/slow') await held.promise
      response.end(JSON.stringify(document))
    })
    const [quick, slow] = [await start(), await start({ env: { PACE: 'slow' } })]
    const far = { type: 'openapi', access: 'anyone', document: `${url}/\${PACE:-quick}`, baseUrl: api.url }
    const next = draft({ sources: { far }, agent: { tools: [{ source: 'far', only: 'all' }] } })
    save({ ...next, portals: { ...next.portals, added: next.portals.shop } })
    const publishing = run(['publish'])

    const turn = heldTurn()
    provider.play(turn)
    const sender = await until(() => visit(t, quick.url, { portal: 'added' }).catch(() => {}))
    await sender.do('send', { text: 'Go' })
    await until(() => turn.started)
    await quick.stop()
    await sleep(1_000)
    held.resolve()
    await publishing
    const tab = await visit(t, slow.url, { portal: 'added', token: sender.token })
    await tab.rests()
    assert.deepEqual([tab.status, tab.replies], ['idle', ['Done.']])
  })

  test('a node that stalls past its lease can write nothing', async (t) => {
    const { tab, first, turn, api } = await inMidReply(t, { portal: { mode: 'auto' } })
    first.signal('SIGSTOP')
    await tab.rests().finally(() => first.signal('SIGCONT'))
    turn.finish(['Too late.', call('change')])
    await sleep(1_000)
    const later = await visit(t, first.url, { token: tab.token })
    assert.deepEqual([later.replies, later.calls, api.ran()], [['Done.'], [], []])
  })

  test('three nodes start together, fire each timer once, and share limits and streams', async (t) => {
    const { start, provider } = await deployment(t, { portal: { limits: { addressMessagesPerMinute: 30 } } })
    const nodes = await Promise.all([start(), start(), start()])
    provider.otherwise = ({ request }) =>
      request.results.length ? 'Done.' : call('schedule_next_message', { title: 'Tea', delay_seconds: 1 })
    const tabs = await Promise.all(Array.from({ length: 30 }, (_, index) => visit(t, nodes[index % 3].url)))
    await Promise.all(tabs.map((tab) => tab.say('Remind me')))
    await assert.rejects(tabs[0].say('One too many'), { code: 'too-many' })
    for (const tab of tabs) await tab.until(() => tab.replies.length === 2)
    assert.deepEqual([tabs.flatMap((tab) => tab.all('wake')).length, provider.requests.length], [30, 90])

    for (const { url } of nodes) await visit(t, url, { token: tabs[0].token })
    await until(() => tabs[0].events.some(({ type }) => type === 'poll'))
  })

  test('when the database goes away and comes back, the chat goes on, on every node', async (t) => {
    const { tab, turn, database, second, provider } = await inMidReply(t)
    const name = new URL(database.DATABASE_URL).pathname.slice(1)
    const allow = (yes) => query(postgresUrl, `alter database ${name} allow_connections ${yes}`)
    await allow(false)
    await query(postgresUrl, 'select pg_terminate_backend(pid) from pg_stat_activity where datname = $1', [name])
    turn.finish('.')
    await assert.rejects(tab.do('send', { text: 'Anyone?' }), { code: 'internal' })
    assert.equal((await fetch(`${second.url}/healthz`)).status, 500)

    await allow(true)
    await tab.follow()
    await tab.say('Anyone?')
    assert.equal(tab.status, 'idle')
    assert.match(provider.last().text, /Go.*Anyone\?/)
  })
})
