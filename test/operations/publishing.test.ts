import assert from 'node:assert/strict'
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { postgresUrl } from '../support/database.ts'
import { listen } from '../support/loopback.ts'
import { call, heldTurn } from '../support/provider.ts'
import { pageTool, visit } from '../support/visitor.ts'
import { until } from '../support/wait.ts'
import { deployment } from './support.ts'

/** A running server whose agent is told "First.", and an open chat with it. */
async function live(t, settings = {}) {
  const scene = await deployment(t, { agent: { instructions: 'First.' }, ...settings })
  const server = await scene.start()
  const tab = await visit(t, server.url)
  return {
    ...{ ...scene, server, tab },
    publish(settings, ...args) {
      scene.save(scene.draft(settings))
      return scene.run(['publish', ...args])
    },
    /** The first line of the instructions that the chat's next message is answered under. */
    async told(by = tab) {
      await by.say('Hello')
      return scene.provider.last().instructions.split('\n')[0]
    },
  }
}

test('a saved draft changes nothing until it is published, and can then be taken back', async (t) => {
  const { publish, run, json, told } = await live(t)
  const second = { agent: { instructions: 'Second.', stepLimit: 5 } }
  const changes = '~ agents.helper.instructions: First. → Second.\n+ agents.helper.stepLimit: 5\n'
  assert.equal((await publish(second, '--dry-run')).stdout, changes)
  assert.equal(await told(), 'First.')

  assert.equal((await publish(second)).stdout, `${changes}Published as version 2. Chats use it from their next run.\n`)
  assert.equal(await told(), 'Second.')

  await publish(second)
  assert.match(
    (await run(['rollback'])).stdout,
    /Second\. → First\.\n- agents\.helper\.stepLimit: 5\nPublished as version 4/,
  )
  assert.equal(await told(), 'First.')
  await run(['rollback', '2'])
  assert.equal(await told(), 'Second.')
  assert.deepEqual((await json('versions')).map(({ how, servers }) => `${how}: ${servers}`).slice(2), [
    'from the file: used',
    'version 1, brought back: used',
    'version 2, brought back: used',
  ])
  assert.match((await run(['rollback', '9'])).stderr, /no such earlier version/)
})

test('a restart keeps a rollback, publishes a changed file, and refuses a faulty one', async (t) => {
  const { server, start, publish, run, save, draft, told, json } = await live(t)
  await publish({ agent: { instructions: 'Second.' } })
  await run(['rollback'])
  await server.stop()
  const again = await start()
  assert.equal(await told(await visit(t, again.url)), 'First.')
  await again.stop()

  save(draft({ agent: { stepLimit: 0 } }))
  for (const args of [['serve', '--port', '0'], ['publish']]) {
    const { code, stderr } = await run(args)
    assert.match(`${code} ${stderr}`, /^1 pagehand\.yaml:\d+:\d+ agents\.helper\.stepLimit: Use at least 1/)
  }
  save(draft({ agent: { instructions: 'Third.' } }))
  assert.equal(await told(await visit(t, (await start()).url)), 'Third.')
  assert.equal((await json('versions')).length, 4)
})

test('a run keeps its version, but a stricter rule holds for its open card', async (t) => {
  const { provider, api, tab, publish } = await live(t)
  const turn = heldTurn()
  provider.play([call('change'), call('erase')], turn)
  await tab.say('Do both')
  await publish({ agent: { instructions: 'Second.', rules: { erase: 'never' } } })
  await tab.do('approve', { call: tab.calls[0].id })
  await tab.do('approve', { call: tab.calls[1].id }).catch(({ code }) => assert.equal(code, 'too-late'))
  await until(() => turn.started)
  assert.deepEqual([tab.outcomes, api.ran()], [['done', 'not-run: not-allowed'], ['change']])
  assert.match(provider.last().instructions, /^First\./)
  turn.finish('Done.')
})

test('publishing takes up a new variable and a changed document, and shows no credential', async (t) => {
  const { provider, api, tab, publish, save } = await live(t)
  const settings = {
    model: { apiKey: `\${NEW_KEY}`, headers: { name: 'written-secret' } },
    agent: { tools: [{ source: 'help' }] },
    sources: {
      shop: { ...api.source, auth: { type: 'bearer', token: 'written-secret' } },
      help: { type: 'knowledge', paths: ['help'] },
    },
  }
  save('NEW_KEY=sk-from-the-env-file', '.env')
  save('Returns take ten days.', 'help/returns.md')
  await publish(settings)
  save('Returns take thirty days.', 'help/returns.md')
  settings.model.headers.name = settings.sources.shop.auth.token = 'other-secret'
  const { stdout } = await publish(settings)
  assert.match(stdout, /^~ agents\.helper\.model\.headers\.name\n~ sources\.shop\.auth\.token\nPublished/)

  provider.play(call('search_knowledge', { query: 'returns' }))
  await tab.say('How long?')
  assert.match(provider.last().text, /thirty days/)
  assert.equal(provider.last().headers.authorization, 'Bearer sk-from-the-env-file')
})

test('the owner is told when the server cannot use a version, and chats go on', async (t) => {
  const { run, save, draft, told, json } = await live(t)
  save(draft({ model: { apiKey: `\${ONLY_IN_THIS_SHELL}` } }))
  const { code, stderr } = await run(['publish'], { ONLY_IN_THIS_SHELL: 'a-key' })
  assert.equal(code, 1)
  assert.match(stderr, /Version 2 does not work on the server\.\n.*ONLY_IN_THIS_SHELL is not set/)
  assert.deepEqual([await told(), (await json('versions'))[1].servers], ['First.', 'refused'])

  const wrongKey = { ONLY_IN_THIS_SHELL: 'a-key', PAGEHAND_SECRET: 'another-key-than-the-server-has-0123456789' }
  assert.match((await run(['publish'], wrongKey)).stderr, /Set PAGEHAND_SECRET as the server has it/)
})

test('a version can be published before any server runs, and long texts differ by line', async (t) => {
  const { run, save, draft, start, json } = await deployment(t, { agent: { instructions: 'Be kind.\nBe brief.\n' } })
  assert.match((await run(['publish'])).stdout, /version 1\. No running server has taken it up yet/)
  await start()
  assert.equal((await json('versions')).length, 1)
  save(draft({ agent: { instructions: 'Be kind.\nBe exact.\n' } }))
  const { stdout } = await run(['publish', '--dry-run'])
  assert.equal(stdout, '~ agents.helper.instructions\n    - Be brief.\n    + Be exact.\n')
})

test('a new key is shown with its value, and no credential is, whatever its place is called', async (t) => {
  const { run, save, draft } = await deployment(t)
  const { baseUrl } = draft().agents.helper.model
  const withSecret = (secret, agent = {}) =>
    draft({
      agent: { tools: [], ...agent },
      sources: {
        classes: { type: 'mcp', access: 'anyone', url: `${baseUrl}/${secret}`, arguments: { name: secret } },
        far: {
          type: 'openapi',
          access: 'anyone',
          document: 'a',
          parameters: { name: secret },
          security: { name: secret },
        },
      },
      webhooks: { rules: { url: baseUrl, secret: `whsec_${secret.repeat(4)}` } },
    })
  save(withSecret('firstSecret'))
  const first = await run(['publish'])
  save(withSecret('otherSecret', { rules: { erase: 'never' } }))
  const { stdout } = await run(['publish', '--dry-run'])
  assert.doesNotMatch(first.stdout + stdout, /Secret/)
  assert.match(stdout, /^\+ agents\.helper\.rules\.erase: never$/m)
})

test('a version that the server refused is neither compared with nor brought back', async (t) => {
  const { run, save, draft, publish, told } = await live(t)
  save(draft({ model: { apiKey: `\${ONLY_IN_THIS_SHELL}` } }))
  await run(['publish'], { ONLY_IN_THIS_SHELL: 'a-key' })
  assert.match((await publish({ agent: { instructions: 'Third.' } })).stdout, /^\S+ \S+ First\. → Third\.\nPublished/)
  await run(['rollback'])
  assert.equal(await told(), 'First.')
})

test('each of two nodes takes a version up, or is heard to refuse it', { skip: !postgresUrl }, async (t) => {
  const { start, run, save, draft, publish, told, json } = await live(t)
  const env = { ON_ONE_NODE: 'a-key' }
  const other = await visit(t, (await start({ env })).url)
  await publish({ agent: { instructions: 'Second.' } })
  assert.deepEqual([await told(other), await told()], ['Second.', 'Second.'])
  await run(['rollback'])
  assert.deepEqual([await told(other), await told()], ['First.', 'First.'])

  save(draft({ model: { apiKey: `\${ON_ONE_NODE}` } }))
  assert.match((await run(['publish'], env)).stderr, /ON_ONE_NODE is not set/)
  await until(async () => (await json('versions')).at(-1).servers === 'refused by some')
})

for (const [change, settings] of [
  ['classed anew by the agent', { agent: { classes: { rate: 'destructive' } } }],
  ['classed anew by the portal', { portal: { pageTools: { rate: { class: 'destructive' } } } }],
  ['no longer allowed', { portal: { undeclaredPageTools: false } }],
]) {
  test(`a run in progress cannot use a page tool that is ${change}`, async (t) => {
    const { provider, tab, publish } = await live(t)
    await tab.showPage({ tools: [pageTool('rate', 'read')] })
    provider.play(call('change'), call('rate'))
    await tab.say('Do both')
    await publish(settings)
    await tab.do('approve', { call: tab.calls[0].id })
    await tab.until(() => tab.calls[1])
    await tab.do('read', { entry: 1 })
    assert.deepEqual(tab.outcomes, ['done', 'not-run: not-allowed'])
  })
}

/** A local command that notes its process, and whose `about` answers once the file `hold` is gone. */
const command = `
import { appendFileSync, existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { serveStdio } from '${import.meta.resolve('@modelcontextprotocol/server/stdio')}'
import { says, serverOf } from '${import.meta.resolve('../server/sources/mcp-support/tools.ts')}'
appendFileSync('pids', process.pid + ' ')
process.stdin.on('end', () => process.exit())
async function run() {
  appendFileSync('called', '')
  while (existsSync('hold')) await sleep(20)
  return says(process.argv[2])
}
serveStdio(() => serverOf({ about: { run } }))`

async function withCommand(t) {
  const scene = await live(t)
  scene.save(command, 'command.mjs')
  const tools = [{ source: 'local', only: 'all', startOn: true }]
  const isRunning = (pid) => {
    try {
      return process.kill(Number(pid), 0)
    } catch {
      return false
    }
  }
  return {
    ...scene,
    running: () => readFileSync(join(scene.folder, 'pids'), 'utf8').trim().split(' ').filter(isRunning).length,
    settings: (word) => ({
      agent: { tools },
      api: { token: 't'.repeat(32), tools },
      sources: { local: { type: 'mcp', access: 'anyone', command: process.execPath, args: ['command.mjs', word] } },
    }),
  }
}

test('a changed command is ready when it is published, and a card from before still runs', async (t) => {
  const { publish, settings, provider, tab } = await withCommand(t)
  await publish(settings('first'))
  provider.play(call('about'))
  await tab.say('Which?')
  await publish(settings('second'))
  await tab.do('approve', { call: tab.calls[0].id })
  await tab.rests()
  assert.deepEqual(tab.outcomes, ['done'])
})

test('a command that is no longer used ends, but not before its calls have', async (t) => {
  const { publish, settings, server, save, folder, running } = await withCommand(t)
  await publish(settings('first'))
  save('', 'hold')
  const answer = fetch(`${server.url}/api/client/v1/mcp/local/execute`, {
    method: 'POST',
    headers: { authorization: `Bearer ${'t'.repeat(32)}`, 'pagehand-approved-by': 'kim' },
    body: '{"tool":"about"}',
  })
  await until(() => existsSync(join(folder, 'called')))
  await publish(settings('second'))
  await publish(settings('third'))
  await until(() => running() === 2)
  rmSync(join(folder, 'hold'))
  assert.deepEqual(await (await answer).json(), { status: 'done', result: 'first' })
  await until(() => running() === 1)
})

test("an open card does not run once its tool's name has gone to another source, or its hourly limit is lower", async (t) => {
  const { provider, api, tab, publish } = await live(t)
  const { change, ...others } = api.source.tools
  provider.play(call('erase'), [call('change'), call('erase')])
  await tab.say('Go')
  await tab.do('approve', { call: tab.calls[0].id })
  await tab.rests()
  const sources = {
    shop: { ...api.source, tools: { erase: { ...others.erase, callsPerHour: 1 } } },
    other: { ...api.source, tools: { change } },
  }
  await publish({ sources, agent: { tools: Object.keys(sources).map((source) => ({ source, startOn: true })) } })
  for (const { id } of tab.calls.slice(1)) await tab.do('approve', { call: id })
  await tab.rests()
  assert.deepEqual([tab.outcomes, api.ran()], [['done', 'not-run: not-allowed', 'not-run: hourly-limit'], ['erase']])
})

test('a webhook that is published during a reply hears that it went unread', async (t) => {
  const { provider, tab, publish } = await live(t)
  const got = []
  const url = await listen(t, (_, response, body) => response.end(`${got.push(JSON.parse(body).data.text)}`))
  const turn = heldTurn()
  provider.play(turn)
  await tab.do('send', { text: 'Go' })
  await until(() => turn.started)
  await publish({ webhooks: { site: { url, secret: `whsec_${'a'.repeat(32)}`, unreadSeconds: 0.1 } } })
  turn.finish('Late words')
  assert.equal(await until(() => got[0]), 'Late words')
})
