import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { identity, tokenFor } from '../support/identity.ts'
import { call } from '../support/provider.ts'
import { until } from '../support/wait.ts'
import { startSite } from './support.ts'

const identify = async (page, ...token) =>
  page.evaluate((jwt) => window.pagehand.identify(jwt), await tokenFor(...token))
const isGone = (chat, text) => chat.log.getByText(text).waitFor({ state: 'detached' })

/** All that the host page and the frame have stored. */
async function stored(page) {
  const { origins } = await page.context().storageState({ indexedDB: true })
  return JSON.stringify(origins)
}

async function chattingAsA(t, settings) {
  const scene = await startSite(t, { portal: { identity }, ...settings })
  const tab = await scene.openTab()
  await tab.chat.open()
  await identify(tab.page, 'a')
  await tab.page.evaluate(() => window.pagehand.send("A's secret"))
  await tab.chat.sees('Done.')
  await tab.chat.message.fill("A's draft")
  await until(async () => (await stored(tab.page)).includes("A's draft"))
  return { ...scene, ...tab }
}

for (const [where, settings] of Object.entries({
  "the frame's storage": { sameSite: true },
  "the host's storage": {},
})) {
  test(`with ${where}, B sees nothing of A's, none of it is kept, and B gets live replies`, async (t) => {
    const { page, chat, provider } = await chattingAsA(t, settings)
    await identify(page, 'b')
    await isGone(chat, "A's secret")
    assert.equal(await chat.message.inputValue(), '')
    provider.play('Hello, B.')
    await chat.say('Hi')
    await chat.sees('Hello, B.')
    assert.doesNotMatch(provider.last().text + (await stored(page)), /A's/)
  })

  test(`with ${where}, nothing of A's shows until A is identified again`, async (t) => {
    const { page, chat } = await chattingAsA(t, settings)
    await page.reload()
    assert.equal(await chat.message.inputValue(), '')
    await chat.button('Tools').waitFor()
    assert.doesNotMatch(await chat.frame.locator('body').innerText(), /A's/)
    await identify(page, 'a')
    await chat.sees("A's secret")
    assert.equal(await chat.message.inputValue(), "A's draft")
  })
}

test('reset signs out in every tab', async (t) => {
  const { page, chat, openTab } = await chattingAsA(t, { sameSite: true })
  const other = await openTab()
  await identify(other.page, 'a')
  await (await other.chat.open()).sees("A's secret")
  await page.evaluate(() => window.pagehand.reset())
  for (const each of [chat, other.chat]) {
    await isGone(each, "A's secret")
    await each.say('Who am I?')
    await each.sees('Done.')
    assert.doesNotMatch(await each.log.innerText(), /A's/)
  }
})

test('the anonymous chat goes along on signing in', async (t) => {
  const { openTab, provider } = await startSite(t, { portal: { identity } })
  const { page, chat } = await openTab()
  await (await chat.open()).say('Before')
  await chat.sees('Done.')
  await identify(page, 'a')
  provider.play('Still here.')
  await page.evaluate(() => window.pagehand.send('After'))
  await chat.sees('Still here.')
  assert.match(provider.last().text, /Before.*After/)
})

test('a function renews an expired token unseen, and without one the chat is put away', async (t) => {
  const { openTab, provider } = await startSite(t, { portal: { identity } })
  const [renewing, fixed] = [await openTab(), await openTab()]
  await renewing.page.exposeFunction('freshToken', () => tokenFor('a', { expires: '3s' }))
  await renewing.page.evaluate(() => window.pagehand.identify(() => window.freshToken()))
  await (await renewing.chat.open()).say('Before')
  await identify(fixed.page, 'a', { expires: '4s' })
  await (await fixed.chat.open()).sees('Before')

  await sleep(4_000)
  provider.play('Still here.')
  await renewing.chat.say('After')
  await renewing.chat.sees('Still here.')
  await isGone(fixed.chat, 'Before')
  assert.match(fixed.logged.join(), /identify\(\) was refused.*"exp"/)
})

test('a function that keeps failing leaves an anonymous chat that works', async (t) => {
  const setUp = (pagehand) => pagehand.identify(() => Promise.reject(new Error('401')))
  const { chat, logged } = await (await startSite(t, { portal: { identity }, setUp })).openTab()
  await (await chat.open()).say('Hi')
  await chat.sees('Done.')
  assert.match(logged.join(), /identify\(\) failed/)
})

test("a page on which nobody is identified does not lose the visitor's badge", async (t) => {
  const { page, chat, provider } = await chattingAsA(t, {})
  provider.play(call('schedule_next_message', { title: 'Tea', delay_seconds: 2 }), 'I will.')
  await chat.say('Remind me')
  await chat.sees('I will.')
  await page.reload()
  await chat.close()
  await page.reload()
  await identify(page, 'a')
  await page.locator('pagehand-chat').getByText('1').waitFor()
})

test('a tool that signs the visitor in gives its result, and the draft goes along', async (t) => {
  const setUp = (pagehand) =>
    pagehand.registerTool({
      name: 'sign_in',
      description: 'Signs in',
      class: 'read',
      async execute() {
        pagehand.identify(await window.signIn())
        await new Promise((resolve) => setTimeout(resolve, 500))
        return 'welcome'
      },
    })
  const { openTab, provider } = await startSite(t, { portal: { identity }, setUp })
  const { page, chat } = await openTab()
  await page.exposeFunction('signIn', () => chat.message.fill('A draft').then(() => tokenFor('a')))
  provider.play(call('sign_in'))
  await (await chat.open()).say('Sign me in')
  await chat.sees('Done.')
  assert.deepEqual([provider.last().results, await chat.message.inputValue()], [['welcome'], 'A draft'])
  await page.reload()
  assert.equal(await chat.message.inputValue(), '')
})
