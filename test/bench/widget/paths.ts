/** The other waits that people meet, which have no peer. Times are by the clock unless they say CPU. */
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { folderWith, runCli, startCli } from '../../support/cli.ts'
import { largeDocument } from '../../support/large-document.ts'
import { call } from '../../support/provider.ts'
import { configFor } from '../../support/server.ts'
import { chatIn, serveSite } from '../../support/site.ts'
import { coldPage, scope, traced } from './browser.ts'
import { mediansOf } from './compare.ts'
import { pagehand } from './contenders.ts'

const noModel = { url: 'http://127.0.0.1:9/v1' }

export const paths = [
  {
    name: 'First open',
    async measure({ page }) {
      await page.evaluate(pagehand.open)
      await chatIn(page).message.waitFor()
      const [clicked, focused] = [await lastTime(page, 'click'), await lastTime(pagehand.frame(page), 'focusin')]
      return { 'from the click until the field has the focus, nothing cached': focused - clicked }
    },
    site: {},
  },
  {
    name: 'A page tool',
    site: { setUp: registerTools(1) },
    async measure({ page, provider }) {
      const [called, answered] = [asked(provider, call('tool_0')), asked(provider)]
      await (await chatIn(page).open()).say('Look it up')
      return { "from the model's call until it has the result": (await answered) - (await called) }
    },
  },
  {
    name: 'An approval',
    site: { agent: { tools: [{ source: 'shop', startOn: true }] } },
    async measure({ page, provider }) {
      provider.play(call('change'))
      const answered = asked(provider)
      const chat = await chatIn(page).open()
      await chat.say('Change it')
      await chat.press('Approve')
      const clicked = await lastTime(pagehand.frame(page), 'click')
      return { "from Approve until the model has the API's result": (await answered) - clicked }
    },
  },
  {
    name: '2,000 page tools',
    site: { setUp: registerTools(2_000) },
    async measure({ browser, page, provider }) {
      const registering = await page.evaluate(() => window.registeringMs)
      const heard = asked(provider)
      const chat = await chatIn(page).open()
      await sleep(1_000)
      await chat.say('Hello')
      const sending = (await heard) - (await lastTime(pagehand.frame(page), 'keydown'))
      await chat.sees('Done.')
      const panel = await traced(browser, async () => {
        await pagehand.frame(page).evaluate(() => document.getElementById('tools').click())
        await sleep(1_500)
      })
      await chat.frame.getByRole('searchbox').waitFor()
      return {
        'registering them': registering,
        'from Enter until the model has the message': sending,
        'CPU to open the tools panel': panel.cpu,
        'its longest task': panel.longestTask,
      }
    },
  },
  {
    name: 'pagehand check',
    async measure() {
      const sources = { things: { type: 'openapi', access: 'anyone', document: 'things.json', baseUrl: noModel.url } }
      const folder = folderWith(configFor(noModel, { sources, agent: { tools: [{ source: 'things', only: 'all' }] } }))
      writeFileSync(join(folder, 'things.json'), JSON.stringify(largeDocument()))
      const began = Date.now()
      const { code, stderr } = await runCli(folder, ['check'])
      if (code !== 0) throw new Error(stderr)
      return { 'with an OpenAPI document of 1,000 operations': Date.now() - began }
    },
  },
  {
    name: 'pagehand serve',
    async measure({ t }) {
      const folder = folderWith(configFor(noModel))
      const began = Date.now()
      await startCli(t, folder, ['serve', '--port', '0'])
      return { 'until it listens, on a new database': Date.now() - began }
    },
  },
]

/** The medians of a path. Where it has a `site`, each round is a new visitor to the same server. */
export async function time(browser, { site, measure }, rounds) {
  await using t = scope()
  const served = site && (await serveSite(t, site))
  const samples = []
  for (let round = 0; round < rounds; round++) {
    await using t = scope()
    const page = served && (await coldPage(t, browser))
    await page?.addInitScript(noteEvents)
    await page?.goto(served.site, { waitUntil: 'networkidle' })
    samples.push(await measure({ ...served, t, browser, page }))
  }
  return mediansOf(samples)
}

/** Runs in every frame, since a time taken out here would include Playwright's own. */
function noteEvents() {
  window.lastTimes = {}
  for (const type of ['click', 'keydown', 'focusin']) {
    addEventListener(type, () => Object.assign(window.lastTimes, { [type]: Date.now() }), true)
  }
}

const lastTime = async (frame, type) =>
  (await frame.waitForFunction((type) => window.lastTimes[type], type)).jsonValue()

/** Queues a turn, and resolves with the time at which the model was asked for it. */
const asked = (provider, turn = 'Done.') =>
  new Promise((resolve) =>
    provider.play(() => {
      resolve(Date.now())
      return turn
    }),
  )

function registerTools(count) {
  function register(pagehand, count) {
    const began = performance.now()
    for (let n = 0; n < count; n++) {
      pagehand.registerTool({
        name: `tool_${n}`,
        description: `Looks up a record of kind ${n} by its number.`,
        class: 'read',
        inputSchema: { type: 'object', properties: { [`number_${n}`]: { type: 'integer' } } },
        execute: () => ({ found: n }),
      })
    }
    window.registeringMs = performance.now() - began
  }
  return `(pagehand) => (${register})(pagehand, ${count})`
}
