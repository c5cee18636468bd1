import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startCli } from '../support/cli.ts'
import { listen } from '../support/loopback.ts'
import { call } from '../support/provider.ts'
import { visit } from '../support/visitor.ts'
import { until } from '../support/wait.ts'
import { deployment } from './support.ts'

/** Projects north and south, each with its own source "shop". A shared "shop" and "weather" stand behind them. */
async function twoProjects(t) {
  const scene = await deployment(t)
  const heard = []
  const url = await listen(t, ({ headers }, response) => response.end(`${heard.push(headers.authorization)}`))
  const source = (tool, token) => ({
    ...{ type: 'api', access: 'anyone', auth: { type: 'bearer', token } },
    tools: { [tool]: { description: 'Looks', url, callsPerHour: 3 } },
  })
  const tools = ['shop', 'weather'].map((source) => ({ source, startOn: true }))
  function project(name) {
    const { agents, portals } = scene.draft({ agent: { tools } })
    const api = { token: name.repeat(8), tools }
    return { agents, api, sources: { shop: source('look', `${name}-key`) }, portals: { [name]: portals.shop } }
  }
  scene.save({
    projects: { north: './north.yaml', south: './south/project.yaml' },
    sharedSources: { shop: source('look', 'shared-shop-key'), weather: source('forecast', 'weather-key') },
  })
  scene.save(project('north'), 'north.yaml')
  scene.save(project('south'), 'south/project.yaml')
  return { ...scene, heard, project }
}

test("two projects with one source key never meet each other's credentials, chats or usage", async (t) => {
  const { start, provider, heard, json } = await twoProjects(t)
  const { url } = await start()
  const north = await visit(t, url, { portal: 'north' })
  const south = await visit(t, url, { portal: 'south', token: north.token })
  for (const tab of [north, north, south]) {
    provider.play(call('look'))
    await tab.say('Look')
  }
  provider.play(call('forecast'))
  await south.say('And the weather')
  await fetch(`${url}/api/client/v1/tools/shop/actions/look/execute`, {
    method: 'POST',
    headers: { authorization: `Bearer ${'south'.repeat(8)}` },
    body: '{}',
  })

  assert.deepEqual(
    heard,
    ['north', 'south', 'weather', 'south'].map((name) => `Bearer ${name}-key`),
  )
  assert.deepEqual(
    [north.outcomes, south.outcomes],
    [
      ['done', 'not-run: hourly-limit'],
      ['done', 'done'],
    ],
  )
  assert.equal((await south.request('', { id: north.chat.id })).status, 404)
  assert.equal((await south.request(`/${north.chat.id}/tools`)).status, 404)

  const [chats, usage, audit] = await Promise.all(
    [['chats', 'list'], ['usage'], ['audit']].map((args) => json(...args, '--project', 'north')),
  )
  assert.deepEqual(
    chats.map(({ id }) => id),
    [north.chat.id],
  )
  assert.deepEqual(
    usage.map(({ portal, replies, credits }) => [portal, replies, credits]),
    [['north', 2, 3]],
  )
  assert.deepEqual(
    audit.map(({ chat }) => chat),
    [north.chat.id, north.chat.id],
  )
})

test("a portal's key that goes to another project takes none of its chats along", async (t) => {
  const { start, run, save, project } = await twoProjects(t)
  const { url } = await start()
  const before = await visit(t, url, { portal: 'north' })
  await before.say('Private')
  save({ ...project('north'), portals: {} }, 'north.yaml')
  save({ ...project('south'), portals: project('north').portals }, 'south/project.yaml')
  await run(['publish'])
  assert.deepEqual((await visit(t, url, { portal: 'north', token: before.token })).chat.entries, [])
  assert.equal((await before.request('', { id: before.chat.id })).status, 404)
})

test("check and publish look a source up alike, and name a fault in its project's own file", async (t) => {
  const { run, save, project, json } = await twoProjects(t)
  const south = project('south')
  south.sources.help = { type: 'knowledge', paths: ['./help.md'] }
  south.api.tools = [{ source: 'help' }]
  south.api.rules = { serch: 'never' }
  save('Found from the folder of its own file.', 'south/help.md')
  save(south, 'south/project.yaml')
  const { portals } = await json('check')
  assert.match(portals.at(-1).notes.join(), /no tool is named "serch"/)
  assert.deepEqual(
    portals.map(({ project, portal, tools }) => `${project} ${portal}: ${tools.map(({ tool }) => tool)}`),
    [
      'north north: look,forecast',
      'south south: look,forecast',
      'north @api: look,forecast',
      'south @api: search_knowledge',
    ],
  )

  const north = project('north')
  const faults = [
    [
      { api: { ...north.api, tools: [{ source: 'help' }] } },
      /^north\.yaml:\d+:\d+ api\.tools\.0\.source: There is no source "help"/,
    ],
    [
      { portals: south.portals },
      /^south\/project\.yaml:\d+:\d+ portals\.south: The project "north" has a portal of this key too/,
    ],
    [
      { api: { ...north.api, token: south.api.token } },
      /^south\/project\.yaml:\d+:\d+ api\.token: Another project has this token/,
    ],
    [{ sharedSources: {} }, /^north\.yaml:\d+:1 sharedSources: This key is not known here/],
  ]
  for (const [change, message] of faults) {
    save({ ...north, ...change }, 'north.yaml')
    for (const { stderr } of await Promise.all([run(['check']), run(['publish'])])) assert.match(stderr, message)
  }
  save('', 'north.yaml')
  assert.match((await run(['publish'])).stderr, /projects\.north: \.\/north\.yaml must hold keys/)
  save({ projects: { north: './gone.yaml' } })
  assert.match((await run(['check'])).stderr, /^pagehand\.yaml:2:3 projects\.north: There is no file gone\.yaml/)
})

test("dev follows a project's file from when it is named, though it is missing or broken then", async (t) => {
  const { folder, database, save, draft } = await deployment(t)
  const dev = await startCli(t, folder, ['dev', '--port', '0'], { env: database })
  const says = (words) =>
    until(
      () => words.test(dev.output),
      () => dev.output,
    )
  save({ projects: { north: './north.yaml' } })
  await says(/There is no file north\.yaml/)
  save('agents: [', 'north.yaml')
  await says(/north\.yaml:1:\d+ /)
  save(draft(), 'north.yaml')
  await says(/in use, as version 2/)
})
