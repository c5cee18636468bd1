import assert from 'node:assert/strict'
import { test } from 'node:test'
import { configSchema } from '../../server/config/schema.ts'
import { sourceKinds } from '../../server/sources/index.ts'
import { call } from '../support/provider.ts'
import { configFor, startPagehand } from '../support/server.ts'
import { pageTool } from '../support/visitor.ts'

const names = ['read_page', 'find_on_page', 'show', 'fill_form', 'click', 'press', 'navigate']
const save = { ref: 1, name: 'Save' }

async function onPage(t, { portal, agent, tools = [] } = {}) {
  const pagehand = await startPagehand(t, { agent, portal: { websiteActions: true, ...portal } })
  const tab = await pagehand.visit()
  const { warnings } = await tab.showPage({ tools })
  async function offered() {
    await tab.do('send', { text: 'Hello' })
    await tab.rests()
    return names.filter((name) => pagehand.provider.last().toolNames.includes(name))
  }
  return { ...pagehand, tab, warnings, offered }
}

for (const [when, portal, expected] of [
  ['they are on', {}, names],
  ['they are off', { websiteActions: false }, []],
  ['the mode is Read only', { mode: 'read-only' }, names.slice(0, 3)],
]) {
  test(`the website actions that are offered when ${when}`, async (t) => {
    assert.deepEqual(await (await onPage(t, { portal })).offered(), expected)
  })
}

test('under Server Only none is offered, and the console says what to set', async (t) => {
  const { offered, warnings } = await onPage(t, { portal: { execution: 'server' } })
  assert.deepEqual(await offered(), [])
  assert.match(warnings[0], /portals\.shop\.execution to hybrid/)
})

test('with no other execution to choose, switching them on is a fault that names the remedy', () => {
  const portal = { websiteActions: true, execution: 'server', executions: ['server'] }
  const schema = configSchema(Object.values(sourceKinds).map(({ schema }) => schema))
  const [issue] = schema.safeParse(configFor({ url: 'https://models.test' }, { portal })).error.issues
  assert.deepEqual(issue.path, ['portals', 'shop', 'websiteActions'])
  assert.match(issue.message, /Set "execution: hybrid"/)
})

test('press asks in Auto, though a page tool has its name and the owner gives that name a class', async (t) => {
  const { tab, provider } = await onPage(t, {
    portal: { mode: 'auto' },
    agent: { classes: { press: 'read' } },
    tools: [pageTool('press', 'read')],
  })
  provider.play([call('press', save), call('page_press')])
  await tab.do('send', { text: 'Save it' })
  const action = await tab.callIn('describing')
  assert.deepEqual(action.page.action, { class: 'unclassified', origins: ['https://shop.test'] })
  assert.equal(tab.calls[1].page.name, 'press')
  assert.equal(tab.calls[1].page.action, undefined)
})

test('a step changes the page once, so that no form is submitted before it is filled in', async (t) => {
  const { tab, provider } = await onPage(t)
  provider.play([call('fill_form', { fields: [{ ref: 2, name: 'Town', value: 'Delft' }] }), call('press', save)])
  await tab.do('send', { text: 'Save it' })
  await tab.callIn('describing')
  assert.deepEqual(tab.outcomes, ['describing', 'not-run: too-many-calls'])
})
