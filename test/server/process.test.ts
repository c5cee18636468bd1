import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { stringify } from 'yaml'
import { folderWith, runCli, startCli } from '../support/cli.ts'
import { call, startProvider } from '../support/provider.ts'
import { configFor, startShopApi } from '../support/server.ts'
import { visit } from '../support/visitor.ts'
import { until } from '../support/wait.ts'

async function serve(t, settings = {}, command = 'serve') {
  const [provider, api] = await Promise.all([startProvider(t), startShopApi(t)])
  const agent = { tools: [{ source: 'shop', startOn: true }] }
  const config = configFor(provider, { agent, sources: { shop: api.source }, ...settings })
  const folder = folderWith(config)
  const start = () => startCli(t, folder, [command, '--port', '0'])
  return { provider, api, config, folder, start, server: await start() }
}

/** A server on which a write has begun, and stays open until `finish` is called. */
async function inMidWrite(t) {
  const scene = await serve(t, { portal: { mode: 'auto' } })
  const slow = Promise.withResolvers()
  scene.api.answer = () => slow.promise
  scene.provider.play(call('change'))
  const tab = await visit(t, scene.server.url)
  await tab.do('send', { text: 'Change it' })
  await until(() => scene.api.requests.length > 0)
  const reopen = async () => {
    const later = await visit(t, (await scene.start()).url, { token: tab.token })
    await later.rests()
    return later
  }
  return { ...scene, finish: slow.resolve, reopen }
}

test('SIGTERM waits for a write that has begun, and the run goes on after the next start', async (t) => {
  const { server, api, finish, reopen } = await inMidWrite(t)
  const exit = server.stop()
  await until(() =>
    fetch(`${server.url}/healthz`).then(
      () => false,
      () => true,
    ),
  )
  finish('changed')
  assert.equal(await exit, 0)
  const tab = await reopen()
  assert.deepEqual([tab.outcomes, tab.replies, api.ran()], [['done'], ['Done.'], ['change']])
})

test('after SIGKILL, a write that had begun is unknown and is not run again', async (t) => {
  const { server, api, reopen } = await inMidWrite(t)
  await server.stop('SIGKILL')
  const tab = await reopen()
  assert.deepEqual([tab.outcomes, tab.replies, api.ran()], [['unknown: interrupted'], ['Done.'], ['change']])
})

test('it listens on loopback, and a taken port gets a plain message', async (t) => {
  const { server, folder } = await serve(t)
  const { hostname, port } = new URL(server.url)
  assert.equal(hostname, '127.0.0.1')
  assert.equal((await fetch(`${server.url}/healthz`)).status, 200)
  const second = await runCli(folder, ['serve', '--port', port, '--data', 'other'])
  assert.deepEqual([second.code, second.stderr], [1, `Port ${port} is taken. Choose another with --port.\n`])
})

test('the bridge and the widget come compressed and cached, and only listed origins may frame them', async (t) => {
  const { server } = await serve(t, { portal: { title: '</script><b>' } })
  const get = (path, headers = {}) => fetch(server.url + path, { headers: { 'accept-encoding': 'br', ...headers } })

  const loader = await get('/bridge.js')
  assert.equal(loader.headers.get('content-encoding'), 'br')
  assert.equal((await get('/bridge.js', { 'if-none-match': loader.headers.get('etag') })).status, 304)

  const widget = await get('/widget/shop')
  const page = await widget.text()
  assert.match(widget.headers.get('content-security-policy'), /frame-ancestors https:\/\/shop\.test$/)
  assert.equal(JSON.parse(/id="portal">(.*?)<\/script>/.exec(page)[1]).title, '</script><b>')
  assert.match((await get(/\/assets\/[^"]+\.js/.exec(page)[0])).headers.get('cache-control'), /immutable/)

  const missing = await get('/assets/gone.js')
  assert.deepEqual([missing.status, missing.headers.get('cache-control')], [404, 'no-store'])
})

test('neither a key nor a token is stored as it is', async (t) => {
  const { server, folder } = await serve(t, { model: { apiKey: 'sk-written-in-the-file' } })
  const tab = await visit(t, server.url)
  await tab.say('A message to find')
  await server.stop()
  const stored = readdirSync(join(folder, '.pagehand'))
    .map((name) => readFileSync(join(folder, '.pagehand', name), 'latin1'))
    .join()
  assert.deepEqual(
    ['A message to find', 'sk-written', tab.token].map((text) => stored.includes(text)),
    [true, false, false],
  )
})

test('dev takes up each good save, and keeps the last good one through a bad one', async (t) => {
  const { server, folder, config, provider } = await serve(t, {}, 'dev')
  await until(() => server.output.includes('Try the chat'))
  const save = (agent) =>
    writeFileSync(
      join(folder, 'pagehand.yaml'),
      stringify({ ...config, agents: { helper: { ...config.agents.helper, ...agent } } }),
    )
  save({ instructions: 'Be terse.' })
  await until(() => server.output.includes('version 2'))
  save({ stepLimit: 0 })
  await until(() => server.output.includes('stepLimit: Use at least 1.'))
  await (await visit(t, server.url)).say('Hi')
  assert.match(provider.last().instructions, /^Be terse\./)
})

test('git ignores a new data folder', async (t) => {
  const { folder } = await serve(t)
  execFileSync('git', ['init', '--quiet'], { cwd: folder })
  assert.equal(`${execFileSync('git', ['status', '--porcelain'], { cwd: folder })}`, '?? pagehand.yaml\n')
})
