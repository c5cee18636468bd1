import assert from 'node:assert/strict'
import { test } from 'node:test'
import { call, heldTurn } from '../support/provider.ts'
import { visit } from '../support/visitor.ts'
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
