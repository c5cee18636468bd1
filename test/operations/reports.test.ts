import assert from 'node:assert/strict'
import { test } from 'node:test'
import { identity, signedIn } from '../support/identity.ts'
import { call } from '../support/provider.ts'
import { visit } from '../support/visitor.ts'
import { until } from '../support/wait.ts'
import { deployment } from './support.ts'

/** A server on which a signed-in visitor has had two replies: a plain one, and one with three calls. */
async function used(t, env = {}) {
  const scene = await deployment(t, { portal: { identity }, model: { apiKey: 'sk-private-key' }, env })
  const server = await scene.start()
  const tab = await visit(t, server.url, await signedIn('ann\u001b[2J'))
  await tab.say('Private words')
  scene.provider.play([call('look'), call('change', { hour: 987_654 }), call('erase')])
  await tab.say('More private words')
  await tab.do('approve', { call: tab.calls[1].id })
  await tab.do('decline', { call: tab.calls[2].id, reason: 'Private reason' })
  await tab.rests()
  return { ...scene, server, tab }
}

test('usage and the audit report what happened, also after the chat is deleted', async (t) => {
  const { run, tab } = await used(t)
  assert.ok((await tab.request(`/${tab.chat.id}`, undefined, undefined, 'DELETE')).ok)
  const json = async (...args) => JSON.parse((await run([...args, '--json'])).stdout)

  const day = new Date().toISOString().slice(0, 10)
  assert.deepEqual(await json('usage'), [
    {
      day,
      project: 'default',
      portal: 'shop',
      agent: 'helper',
      replies: 2,
      credits: 3,
      input_tokens: 33,
      output_tokens: 21,
    },
  ])
  assert.deepEqual(await json('usage', '--portal', 'other'), [])

  const who = 'shop:ann\u001b[2J'
  const calls = (await json('audit')).map(({ visitor, tool, approved_by, state }) => [
    tool,
    visitor,
    approved_by,
    state,
  ])
  assert.deepEqual(calls.sort(), [
    ['change', who, who, 'done'],
    ['erase', who, null, 'declined'],
    ['look', who, null, 'done'],
  ])
  const { stdout } = await run(['audit'])
  assert.match(stdout, /ann\\u001b\[2J/)
  assert.doesNotMatch(stdout, /987654|Private/)
})

test("a call in a chat that took a deleted one's id has a record of its own", async (t) => {
  const { run, tab, server, provider } = await used(t)
  await tab.request(`/${tab.chat.id}`, undefined, undefined, 'DELETE')
  const again = await visit(t, server.url, { id: tab.chat.id })
  await again.say('The same start')
  provider.play(call('get_current_time'))
  await again.say('So the same numbers')
  assert.equal(JSON.parse((await run(['audit', '--json'])).stdout).length, 4)
})

test('the log is JSON lines, with no secret and no message text', async (t) => {
  const { server, provider, tab } = await used(t)
  provider.play(({ response }) => response.writeHead(200).end('data: {"Private words": sk-private-key\n\n'))
  await tab.say('Private again')
  await server.stop()
  const lines = server.output
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  assert.ok(lines.some(({ level }) => level === 'error'))
  assert.doesNotMatch(server.output, /private/i)
})

test('metrics need the token, and are closed where none is set', async (t) => {
  const metrics = ({ url }, token) => fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${token}` } })
  const { server } = await used(t, { PAGEHAND_TOKEN: 'the-owner-token' })
  const text = await (await metrics(server, 'the-owner-token')).text()
  assert.match(text, /^pagehand_calls_total\{portal="shop",state="declined"\} 1$/m)
  assert.match(text, /^pagehand_credits_total\{portal="shop"\} 3$/m)
  assert.equal((await metrics(server, 'a-guess')).status, 401)

  const open = await (await deployment(t)).start()
  for (const token of ['', 'undefined']) assert.equal((await metrics(open, token)).status, 401)
})

test("a client's call that a crash cut off is unknown in the audit, an hour later", async (t) => {
  const token = 'a-token-that-only-the-tests-use-0123'
  const { start, api, json } = await deployment(t, { api: { token, tools: [{ source: 'shop' }] } })
  const server = await start()
  api.answer = () => new Promise(() => {})
  const request = { method: 'POST', headers: { authorization: `Bearer ${token}` }, body: '{}' }
  const cutOff = assert.rejects(fetch(`${server.url}/api/client/v1/tools/shop/actions/change/execute`, request))
  await until(() => api.requests.length > 0)
  await Promise.all([server.stop('SIGKILL'), cutOff])

  const hoursAhead = '--import=data:text/javascript,const{now}=Date;Date.now=()=>now()+72e5'
  await start({ env: { NODE_OPTIONS: hoursAhead } })
  assert.equal((await until(async () => (await json('audit')).find(({ state }) => state === 'unknown'))).tool, 'change')
})
