import assert from 'node:assert/strict'
import { after } from 'node:test'
import { chromium } from 'playwright-core'
import { chromiumArgs, findChromium } from '../support/browsers.ts'
import { chatIn, serveSite } from '../support/site.ts'

export { chatIn }

/** This list replaces Playwright's own, so it repeats those of that list which matter here. */
const disabledFeatures = [
  // Each new context would load two pages for its address bar, at half a second of CPU.
  ...['WebUIOmniboxPopup', 'WebUIOmniboxAimPopup'],
  // Without partitions, a frame from another site has its storage blocked, as in many visitors' browsers.
  'ThirdPartyStoragePartitioning',
  // These hold input back, or lose a context's pages.
  ...['PaintHolding', 'AvoidUnnecessaryBeforeUnloadCheckSync', 'DestroyProfileOnBrowserClose'],
  // These reach for the network.
  ...[
    'HttpsUpgrades',
    'MediaRouter',
    'OptimizationHints',
    'NetworkTimeServiceQuerying',
    'PreconnectToSearch',
    'AimEnabled',
  ],
]
const args = [...chromiumArgs, `--disable-features=${disabledFeatures}`]
const browser = await chromium.launch({ executablePath: findChromium(), args })
after(() => browser.close())

/** One visitor's browser. An uncaught error in any of its pages fails the test. */
export async function openBrowser(t, options = {}) {
  const context = await browser.newContext({ viewport: { width: 1280, height: 800 }, ...options })
  context.setDefaultTimeout(15_000)
  const uncaught = []
  context.on('weberror', (event) => uncaught.push(event.error()))
  t.after(async () => {
    await context.close()
    assert.deepEqual(uncaught, [])
  })
  return context
}

/** What `serveSite` serves, and a visitor's browser to see it with. */
export async function startSite(t, settings = {}) {
  const served = await serveSite(t, settings)
  const context = await openBrowser(t, settings.browser)
  async function openTab(path = '/') {
    const page = await context.newPage()
    const logged = []
    page.on('console', (message) => logged.push(message.text()))
    await page.goto(served.site + path)
    return { page, logged, chat: chatIn(page) }
  }
  return { ...served, context, openTab }
}
