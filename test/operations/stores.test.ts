import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { copyFileSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { databaseEnv, postgresUrl } from '../support/database.ts'
import { call, heldTurn } from '../support/provider.ts'
import { visit } from '../support/visitor.ts'
import { until } from '../support/wait.ts'
import { deployment } from './support.ts'

const onSqlite = { DATABASE_URL: '', PAGEHAND_SECRET: '' }

/** A running server with a chat that has history, a timer and an open card. */
async function busyStore(t, env = onSqlite) {
  const scene = await deployment(t, { env })
  const server = await scene.start()
  const tab = await visit(t, server.url)
  scene.provider.play(call('schedule_next_message', { title: 'Tea', delay_seconds: 3_600 }), 'I will.', call('erase'))
  await tab.say('Remind me: naïve 日本語 \0')
  await tab.say('Erase it')

  async function assertGoesOn({ url }) {
    const later = await visit(t, url, { token: tab.token })
    assert.deepEqual([later.chat.entries, later.chat.head], [tab.chat.entries, tab.chat.head])
    await later.do('approve', { call: later.calls[1].id })
    await later.rests()
    assert.deepEqual([later.replies, scene.api.ran()], [['I will.', 'Done.'], ['erase']])
  }
  return { ...scene, server, assertGoesOn }
}

test('a backup that is taken while the server runs restores whole', async (t) => {
  const { run, start, server, folder, assertGoesOn } = await busyStore(t)
  assert.equal((await run(['backup', 'backup.db'])).code, 0)
  assert.match((await run(['backup', 'backup.db'])).stderr, /exists already/)
  await server.stop()
  rmSync(join(folder, '.pagehand'), { recursive: true })
  mkdirSync(join(folder, '.pagehand'))
  copyFileSync(join(folder, 'backup.db'), join(folder, '.pagehand/pagehand.db'))
  await assertGoesOn(await start())
})

test('move takes a store into PostgreSQL whole, once, and not from under a server', {
  skip: !postgresUrl,
}, async (t) => {
  const { run, start, server, database, assertGoesOn } = await busyStore(t)
  assert.match((await run(['move'], database)).stderr, /Stop it first/)
  await server.stop()
  assert.match((await run(['move'], database)).stdout, /All of it is in PostgreSQL/)
  assert.match((await run(['move'], database)).stderr, /must be empty/)
  for (const report of ['usage', 'audit']) assert.deepEqual(await run([report], database), await run([report]))
  await assertGoesOn(await start({ env: database }))
})

test('a PostgreSQL dump restores whole', { skip: !postgresUrl }, async (t) => {
  const [first, second] = [await databaseEnv(), await databaseEnv()]
  const { start, server, folder, assertGoesOn } = await busyStore(t, first)
  execFileSync('pg_dump', ['--format=custom', '--file=dump', first.DATABASE_URL], { cwd: folder })
  await server.stop()
  execFileSync('pg_restore', ['--no-owner', `--dbname=${second.DATABASE_URL}`, 'dump'], { cwd: folder })
  await assertGoesOn(await start({ env: second }))
})

test('a second server is kept out of a SQLite store', async (t) => {
  const { run, start } = await deployment(t, { env: onSqlite })
  await start()
  assert.match((await run(['serve', '--port', '0'])).stderr, /Another server is using it/)
})

test('on a full disk nothing is accepted or lost, and the chat goes on when there is room', {
  skip: process.platform !== 'linux',
}, async (t) => {
  const { start, provider } = await deployment(t, { env: onSqlite })
  const server = await start()
  const allowFiles = (size) => execFileSync('prlimit', ['--pid', `${server.pid}`, `--fsize=${size}:`])
  const turn = heldTurn('Half')
  provider.play(turn, 'Whole.')
  const tab = await visit(t, server.url)
  await tab.do('send', { text: 'First' })
  await until(() => turn.started)

  allowFiles(1)
  turn.finish(' a reply')
  const second = { id: 'second-message', text: 'Second' }
  await assert.rejects(tab.do('send', second), { code: 'internal' })
  await until(() => /disk/.test(server.output))
  assert.equal((await visit(t, server.url, { token: tab.token })).all('message').length, 1)

  allowFiles('unlimited')
  await tab.do('send', second)
  await tab.until(() => tab.status === 'idle')
  assert.deepEqual(tab.replies, ['Whole.'])
  assert.match(provider.last().text, /First.*Second/)
})
