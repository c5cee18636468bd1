import assert from 'node:assert/strict'
import { test } from 'node:test'
import { folderWith, runCli } from '../support/cli.ts'
import { configFor, startShopApi } from '../support/server.ts'

async function withShop(t, source = {}) {
  const api = await startShopApi(t)
  const settings = { agent: { tools: [{ source: 'shop' }] }, sources: { shop: { ...api.source, ...source } } }
  const folder = folderWith(configFor({ url: api.url }, settings))
  return { api, run: (...args) => runCli(folder, args) }
}

test('check prints each tool with its class, access and cost', async (t) => {
  const { stdout } = await (await withShop(t, { access: 'identified' })).run('check')
  assert.match(stdout, /erase +shop +destructive +identified +off +\d+/)
  assert.match(stdout, /until portals\.shop\.identity is set/)
})

test('a disabled source is skipped though still bound', async (t) => {
  const { code, stdout } = await (await withShop(t, { enabled: false })).run('check')
  assert.deepEqual([code, stdout.includes('erase')], [0, false])
})

test('call runs a tool, and what it prints cannot drive the terminal', async (t) => {
  const { api, run } = await withShop(t)
  api.answer = () => 'a\u009b2Jb'
  assert.match((await run('call', 'look', '{"hour":9}')).stdout, /a\\u009b2Jb/)
  assert.deepEqual(api.requests, [{ tool: 'look', body: { hour: 9 } }])
})

test('call says what is missing, and changes nothing without --yes', async (t) => {
  const { api, run } = await withShop(t, { access: 'identified' })
  const asVisitor = (...args) => run('call', ...args, '--visitor', '42')
  assert.match((await run('call', 'look')).stderr, /Add --visitor/)
  assert.match((await asVisitor('erase')).stderr, /Add --yes/)
  assert.match((await asVisitor('look', '{"hour":"x"}')).stderr, /hour must be integer/)
  assert.deepEqual(api.ran(), [])
  assert.equal((await asVisitor('erase', '--yes')).code, 0)
})

test('a disabled tool is skipped though its binding names it', async (t) => {
  const { source, url } = await startShopApi(t)
  source.tools.erase.enabled = false
  const settings = { agent: { tools: [{ source: 'shop', only: ['look', 'erase'] }] }, sources: { shop: source } }
  const { code, stdout } = await runCli(folderWith(configFor({ url }, settings)), ['check'])
  assert.deepEqual([code, stdout.includes('look'), stdout.includes('erase')], [0, true, false])
})
