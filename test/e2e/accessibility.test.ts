import assert from 'node:assert/strict'
import { test } from 'node:test'
import axe from 'axe-core'
import { call } from '../support/provider.ts'
import { until } from '../support/wait.ts'
import { screens } from './screens.ts'
import { startSite } from './support.ts'

const phone = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true }
const runOnly = ['wcag2a', 'wcag2aa', 'wcag21a', 'wcag21aa', 'wcag22aa', 'best-practice']

async function findingsIn(page, body) {
  // Not as a script element, which the frame's policy would refuse.
  const frame = page.frames().at(-1)
  if (!(await frame.evaluate('"axe" in window'))) await frame.evaluate(axe.source)
  const { violations } = await body.evaluate((_, runOnly) => window.axe.run({ runOnly }), runOnly)
  return violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))
}

/** Controls and texts that reach past the frame's sides, or past their own box. Tables and code may scroll. */
const overflowingIn = (body) =>
  body.evaluate((body) =>
    [...body.querySelectorAll('button, input, textarea, label, h2, p, small')]
      .filter((element) => element.checkVisibility({ visibilityProperty: true }) && !element.closest('.unseen'))
      .filter((element) => {
        const { left, right } = element.getBoundingClientRect()
        const isCut = element.matches('button, label') && element.scrollWidth > element.clientWidth + 1
        return left < 0 || right > innerWidth || isCut
      })
      .map((element) => `overflows: ${element.outerHTML}`),
  )

const conditions = {
  'in the light theme': { colorScheme: 'light' },
  'in the dark theme, on a phone, in Arabic': { colorScheme: 'dark', language: 'ar', ...phone },
  // As narrow as 1280 px at 400%, and as low as 720 px at 200%, in the language with the longest words.
  'zoomed in, with forced colours and reduced motion, in German': {
    viewport: { width: 320, height: 360 },
    forcedColors: 'active',
    reducedMotion: 'reduce',
    language: 'de',
  },
}

for (const [name, condition] of Object.entries(conditions)) {
  test(`every screen is accessible and fits ${name}`, async (t) => {
    const findings = []
    for await (const { name, page, body } of screens(t, condition)) {
      const moving = condition.reducedMotion && (await body.evaluate(() => document.getAnimations().length > 0))
      const found = [...(await findingsIn(page, body)), ...(await overflowingIn(body)), ...(moving ? ['moves'] : [])]
      findings.push(...found.map((finding) => `${name}: ${finding}`))
    }
    assert.deepEqual(findings, [])
  })
}

test('on a phone the chat fills the screen, and its field is too large for the page to zoom in on', async (t) => {
  const { page, chat } = await (await startSite(t, { browser: phone })).openTab()
  await chat.open()
  await until(async () => (await page.locator('iframe').boundingBox()).y === 0)
  assert.deepEqual(await page.locator('iframe').boundingBox(), { x: 0, y: 0, ...phone.viewport })
  assert.ok(await chat.message.evaluate((field) => Number.parseFloat(getComputedStyle(field).fontSize) >= 16))
})

test('the keyboard alone can chat, approve, switch, delete and close, and the focus is never lost', async (t) => {
  const { provider, api, openTab } = await startSite(t, { agent: { tools: [{ source: 'shop', startOn: true }] } })
  const { page, chat } = await openTab()
  const { keyboard } = page
  const isFocused = (control) => control.evaluate((element) => element.matches(':focus'))
  const focusIsOn = (control) => until(() => isFocused(control))
  async function use(name, key) {
    const control = chat.button(name).first()
    await control.and(chat.frame.locator(':not([aria-disabled=true])')).waitFor()
    for (let presses = 0; presses < 12 && !(await isFocused(control)); presses++) await keyboard.press(key)
    assert.ok(await control.evaluate((element) => element.matches(':focus-visible')), name)
    await keyboard.press('Enter')
  }

  const launcher = page.getByRole('button', { name: 'Open chat' })
  await launcher.waitFor()
  await keyboard.press('Tab')
  await keyboard.press('Enter')
  await focusIsOn(chat.message)
  provider.play(call('erase'), 'It is erased.')
  await keyboard.type('Erase it\n')
  await use('Approve', 'Shift+Tab')
  await chat.sees('It is erased.')
  assert.deepEqual(api.ran(), ['erase'])
  await focusIsOn(chat.message)

  await use('New chat', 'Shift+Tab')
  await focusIsOn(chat.message)
  await use('Chats', 'Shift+Tab')
  await use(/^Erase it/, 'Tab')
  await chat.sees('It is erased.')
  await focusIsOn(chat.message)

  await use('Chats', 'Shift+Tab')
  await use('Delete', 'Tab')
  await focusIsOn(chat.button('Keep'))
  await keyboard.press('Escape')
  await focusIsOn(chat.button('Delete'))
  await keyboard.press('Enter')
  await use('Delete chat', 'Tab')
  await chat.frame.getByText('No chats yet').waitFor()
  await focusIsOn(chat.button('Back to chat'))

  await keyboard.press('Escape')
  await focusIsOn(chat.button('Chats'))
  await keyboard.press('Escape')
  await focusIsOn(launcher)
})
