/** `createPagehand` called twice on a page, as a hot reload and React's StrictMode do. */
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { chatIn, startSite } from '../e2e/support.ts'
import { root } from '../support/cli.ts'
import { call } from '../support/provider.ts'

async function openApp(t) {
  const { openTab, server, provider } = await startSite(t, { portal: { execution: 'hybrid' } })
  const { page } = await openTab()
  await page.route('**/bundle.js', (route) => route.fulfill({ path: join(root, 'dist/bridge/index.js') }))
  await page.evaluate(async (server) => {
    // The site's script tag gives way to the module.
    window.pagehand.destroy()
    const { createPagehand } = await import('/bundle.js')
    window.create = (options) => createPagehand({ server, portal: 'shop', ...options })
    window.first = create()
  }, server)
  return { page, provider, chats: () => page.locator('pagehand-chat').count() }
}

test('the same options give the Pagehand that is there, until it is destroyed', async (t) => {
  const { page, chats } = await openApp(t)
  assert.equal(await page.evaluate(() => create({ color: undefined }) === first), true)
  assert.equal(await chats(), 1)

  await page.evaluate(() => window.pagehand.destroy())
  assert.equal(await page.evaluate(() => create() === first), false)
  assert.equal(await chats(), 1)
})

test('other options replace it, and the open chat goes on with the new tools', async (t) => {
  const { page, provider, chats } = await openApp(t)
  const chat = await chatIn(page).open()
  await chat.say('Hello')
  await chat.sees('Done.')

  const isGlobal = await page.evaluate(() => {
    const second = create({ color: '#0b6e4f' })
    second.registerTool({ name: 'count', description: 'Counts.', class: 'read', execute: () => 3 })
    return window.pagehand === second
  })
  assert.equal(await chats(), 1)
  assert.equal(isGlobal, true)

  provider.play(call('count'), 'Three.')
  await chat.sees('Hello')
  await chat.say('How many?')
  await chat.sees('Three.')
  assert.deepEqual(provider.last().results, [3])
})

test('another portal or container is another chat', async (t) => {
  const { page, chats } = await openApp(t)
  await page.evaluate(() => void [create({ portal: 'other' }), create({ container: 'body' })])
  assert.equal(await chats(), 3)
})
