import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { root, startCli } from '../support/cli.ts'
import { freePort } from '../support/loopback.ts'
import { call, heldTurn } from '../support/provider.ts'
import { scratchFolder } from '../support/server.ts'
import { until } from '../support/wait.ts'
import { chatIn, openBrowser, startSite } from './support.ts'
import { act, fill, readPage } from './website-actions.ts'

const phone = { viewport: { width: 390, height: 740 }, hasTouch: true, isMobile: true }
const saveButton = `<button onclick="this.textContent = 'Saved'">Save</button>`

/** A visitor on a page of `html` has asked for something, and the model plays `turns` after reading the page. */
async function asked(t, html, turns, { mode = 'ask', browser = {} } = {}) {
  const site = await startSite(t, { html: () => html, portal: { websiteActions: true, mode }, browser })
  const { page, chat } = await site.openTab()
  site.provider.play(readPage, ...turns, 'Finished.')
  await chat.open()
  await chat.say('Please')
  async function results() {
    await chat.sees('Finished.')
    return site.provider.last().results.slice(1)
  }
  return { ...site, page, chat, results, card: chat.frame.getByRole('form') }
}

/** The ring is drawn round `target`, and no part of the chat lies over it. */
async function assertHighlighted(page, target) {
  await page.locator('.ring').first().waitFor()
  const boxes = () =>
    Promise.all([page.locator('.ring').first(), target, page.getByTitle('Chat')].map((it) => it.boundingBox()))
  await until(async () => {
    const [ring, box, chat] = await boxes()
    const isClear =
      box.y + box.height <= chat.y ||
      box.y >= chat.y + chat.height ||
      box.x + box.width <= chat.x ||
      box.x >= chat.x + chat.width
    return Math.abs(box.y - ring.y - 4) < 1 && isClear && box.y >= 0 && box.y + box.height <= page.viewportSize().height
  }, boxes)
}

test('in the demo, one request leads from the order list through a page load to a submitted form', async (t) => {
  const env = { PORT: await freePort(), PAGEHAND_PORT: await freePort(), DEMO_DATA: scratchFolder() }
  const demo = await startCli(t, root, [], { cli: join(root, 'demo-host/start.ts'), env })
  const [, address] = await until(() => /The demo is at (\S+)/.exec(demo.output))
  const page = await (await openBrowser(t)).newPage()
  await page.goto(new URL('/orders', address).href)
  const chat = await chatIn(page).open()
  const card = (title) => chat.frame.getByRole('form', { name: title })

  await chat.say('Where do I change my address?')
  await assertHighlighted(page, page.getByRole('link', { name: 'Address' }))
  await chat.sees(/highlighted it/)

  await chat.say('Change my address to Oudegracht 12, 3511 AB Utrecht')
  await card('Click “Address”').getByRole('button', { name: 'Approve' }).click()
  assert.match(await card('Fill in a form').innerText(), /Street and number\s+Oudegracht 12\s+Postcode\s+3511 AB/)
  await assertHighlighted(page, page.getByLabel('Street and number'))
  await chat.press('Approve')
  await card('Press “Save address”').getByRole('button', { name: 'Approve' }).click()
  await chat.sees(/Your orders now go to/)

  await page.goto(new URL('/address', address).href)
  assert.equal(await page.getByLabel('Town or city').inputValue(), 'Utrecht')
})

test('in Auto a plain link needs no card, and a sign-out link still asks', async (t) => {
  const html = '<a href="/next">Next</a> <a href="/bye">Sign out</a>'
  const turns = [act('click', 'Next'), act('click', 'Sign out'), act('press', 'Sign out')]
  const { page, chat, card, results } = await asked(t, html, turns, { mode: 'auto' })
  assert.match(await card.innerText(), /Press “Sign out”\s+\/bye/)
  await chat.press('Decline')
  const [followed, refused, declined] = await results()
  assert.match(followed, /^Clicked \[1\] "Next".\nThen this page loaded:/)
  assert.match(refused.reason, /Use press/)
  assert.equal(declined.status, 'declined')
  assert.match(page.url(), /\/next$/)
})

test('a row that is recycled while its card is open is left alone', async (t) => {
  const { page, chat, card, results } = await asked(t, `<table><tr><td>Ann<td>${saveButton}</table>`, [
    act('press', 'Save'),
  ])
  assert.match(await card.innerText(), /Press “Save”\s+Ann/)
  await page.getByText('Ann').evaluate((cell) => cell.replaceChildren('Bob'))
  await chat.press('Approve')
  assert.equal((await results())[0].status, 'not-run')
  await chat.sees('The page changed in the meantime.')
  assert.equal(await page.getByText('Saved').count(), 0)
})

test('the visitor corrects a value on the card, and a password never reaches the model', async (t) => {
  const html = '<label>Town <input></label><label>Password <input type="password" value="hunter2"></label>'
  const { page, chat, card, results, provider } = await asked(t, html, [fill({ Town: 'Delft' })])
  await chat.press('Edit')
  await card.getByRole('textbox', { name: 'Town' }).fill('Gouda')
  await chat.press('Approve')
  assert.match((await results())[0].result, /"Town": "Gouda"/)
  assert.equal(await page.getByLabel('Town').inputValue(), 'Gouda')
  assert.doesNotMatch(provider.last().text, /hunter2/)
})

test('a link that opens a new tab opens one, and the result says so', async (t) => {
  const { chat, context, results } = await asked(t, '<a href="/help" target="_blank">Help</a>', [act('click', 'Help')])
  await chat.press('Approve')
  assert.match((await results())[0], /opens in a new tab/)
  assert.equal(context.pages().length, 2)
})

for (const [device, browser] of Object.entries({ desktop: {}, phone })) {
  test(`on a ${device}, the visitor sees a target in a modal dialog and can reach the card`, async (t) => {
    const html = `<button onclick="sure.showModal()">Edit</button><dialog id="sure">${saveButton}</dialog>`
    const { page, chat, card, results } = await asked(t, html, [act('press', 'Edit'), act('press', 'Save')], {
      browser,
    })
    await chat.press('Approve')
    await card.getByText('Press “Save”').waitFor()
    await assertHighlighted(page, page.locator('#sure button'))
    await chat.press('Approve')
    assert.match((await results())[1], /button "Saved"/)
    // The page's dialog is the visitor's again.
    await page.locator('#sure button').click()
  })

  test(`on a ${device}, the chat makes way for a target that it covers`, async (t) => {
    const html = `<div style="position: fixed; right: 120px; bottom: 120px">${saveButton}</div>`
    const { page, chat, results } = await asked(t, html, [act('press', 'Save')], { browser })
    await assertHighlighted(page, page.getByRole('button', { name: 'Save' }))
    await chat.press('Approve')
    assert.match((await results())[0], /button "Saved"/)
  })
}

test('with the chat closed, the page says that the agent is acting, and its Stop ends the run', async (t) => {
  const thinking = heldTurn()
  const { page, chat } = await asked(t, saveButton, [thinking])
  await until(() => thinking.started)
  await chat.press('Close chat')
  await page.getByRole('status').getByText('The assistant is using this page').waitFor()
  await page.getByRole('button', { name: 'Stop' }).click()
  await until(() => thinking.closed)
  await page.getByRole('status').waitFor({ state: 'hidden' })
})

test('navigate shows where it goes, and the run goes on there; the tools panel has a group for it', async (t) => {
  const { page, chat, card, results, site } = await asked(t, '<h1>Hello</h1>', [call('navigate', { url: '/help' })])
  await card.getByText(`${site}/help`).waitFor()
  await chat.press('Approve')
  assert.match((await results())[0], /Then this page loaded:.*# Hello/s)
  assert.equal(page.url(), `${site}/help`)

  await chat.press('Tools')
  await chat.frame
    .getByRole('region', { name: 'Website actions' })
    .getByRole('checkbox', { name: 'Fill in a form' })
    .waitFor()
})
