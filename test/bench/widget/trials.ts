/** One visit each, in a cold page. A trial gives `cost`, which is compared, and whatever else it saw. */
import { setTimeout as sleep } from 'node:timers/promises'
import { sum, traced, watchCode } from './browser.ts'
import { firstWord, lastWord, missingWords, pace, replies } from './replies.ts'

/** How long a widget may lag behind the model before it counts as not having finished. */
const patienceMs = 10_000
const settleMs = 500

export async function closedBytes({ page, url }) {
  const weigh = watchCode(page)
  await page.goto(url)
  return { cost: sum((await weigh()).map(({ bytes }) => bytes)) / 1000 }
}

export async function openBytes(visit) {
  const weigh = watchCode(visit.page)
  await streaming(replies.mixed(500), 1000)(visit)
  return { cost: sum((await weigh()).map(({ bytes }) => bytes)) / 1000 }
}

export async function pageLoad({ browser, page, url }) {
  const { cpu } = await traced(browser, async () => {
    await page.goto(url, { waitUntil: 'networkidle' })
    await settles(page)
  })
  return { cost: cpu }
}

/** From asking for the page until the chat's last message shows. */
export async function openHistory(visit) {
  const { cpu, ...seen } = await traced(visit.browser, async () => {
    await openChat(visit)
    return { finished: await shows(visit, lastWord) }
  })
  return { cost: cpu, ...seen }
}

/** From the visitor's Enter until the whole reply shows. */
export const streaming =
  (text, deltasPerSecond, { slowdown = 1 } = {}) =>
  async (visit) => {
    const { browser, page, contender, play } = visit
    const frame = await openChat(visit)
    await frame.locator(contender.field).fill('Tell me everything')
    await sleep(settleMs)
    const log = await frame.evaluateHandle(contender.log)
    const updates = await log.evaluateHandle(watchUpdates, firstWord)
    if (slowdown > 1) await slowDown(frame, slowdown)

    const spoken = Promise.withResolvers()
    play(async ({ send }) => spoken.resolve({ began: await pace(text, deltasPerSecond, send), ended: Date.now() }))
    const { cpu, began, ended, ...seen } = await traced(browser, async () => {
      await page.keyboard.press('Enter')
      return { ...(await spoken.promise), finished: await shows(visit, lastWord) }
    })
    if (!seen.finished) return { cost: cpu, ...seen }

    const times = await updates.jsonValue()
    return {
      cost: cpu,
      ...seen,
      firstWordMs: times[0] - began,
      updatesPerSecond: (times.filter((time) => time <= ended).length * 1000) / (ended - began),
      missingWords: missingWords(text, await log.evaluate((element) => element.textContent)),
    }
  }

/** Runs in the browser. Notes the time of each frame that draws a change, from the one that has the first word. */
function watchUpdates(log, firstWord) {
  const times = []
  let isDue = false
  function onFrame() {
    isDue = false
    if (times.length > 0 || log.textContent.includes(firstWord)) times.push(Date.now())
  }
  new MutationObserver(() => {
    if (!isDue) requestAnimationFrame(onFrame)
    isDue = true
  }).observe(log, { subtree: true, childList: true, characterData: true })
  return times
}

async function openChat({ page, url, contender }) {
  await page.goto(url, { waitUntil: 'networkidle' })
  await page.evaluate(contender.open)
  const hasLog = () => contender.frame(page)?.evaluate(`Boolean((${contender.log})())`)
  if (!(await eventually(hasLog))) throw new Error(`${contender.name} did not open`)
  return contender.frame(page)
}

async function shows({ page, contender }, word) {
  const isShown = await eventually(() =>
    contender.frame(page).evaluate(`(${contender.log})().textContent.includes('${word}')`),
  )
  return isShown && settles(contender.frame(page))
}

/** Waits out the work that follows: a trace does not tell the cost of a task that is still running. */
async function settles(frame) {
  await sleep(settleMs)
  return eventually(() => frame.evaluate(() => new Promise(requestIdleCallback).then(() => true)))
}

/** Asks seldom, since each look is work for the page, and gives up on a page that is too busy to answer. */
async function eventually(look) {
  const timeout = sleep(patienceMs, 'timeout', { ref: false })
  for (;;) {
    const answer = await Promise.race([timeout, look()?.catch(() => false)])
    if (answer) return answer !== 'timeout'
    await sleep(100)
  }
}

async function slowDown(frame, rate) {
  const page = frame.page()
  const session = await page.context().newCDPSession(frame.parentFrame() ? frame : page)
  await session.send('Emulation.setCPUThrottlingRate', { rate })
}
