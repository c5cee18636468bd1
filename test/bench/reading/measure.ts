/** Measures `read_page` beside Playwright's AI snapshot and page-agent, and fails where it misses a target. */
import { cpus } from 'node:os'
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base'
import { chromium } from 'playwright-core'
import { chromiumArgs, findChromium } from '../../support/browsers.ts'
import { bundle } from './bundle.ts'
import { compareNames } from './names.ts'
import { densePages, morePages, pages, servePages } from './pages.ts'

const rounds = 3

const readers = {
  whole: (page) => page.evaluate(() => window.bench.readAll()),
  first: (page) => page.evaluate(() => window.bench.read()),
  playwright: (page) => page.ariaSnapshot({ mode: 'ai' }),
  pageAgent: (page) => page.evaluate(() => window.bench.pageAgent(0)),
}

using site = await servePages()
await using browser = await chromium.launch({ executablePath: findChromium(), args: chromiumArgs })
const script = await bundle('in-page.ts')

async function openTab() {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } })
  // The pages link to fonts and maps elsewhere.
  await page.route(
    (url) => url.origin !== site.origin,
    (route) => route.abort(),
  )
  const session = await page.context().newCDPSession(page)
  async function load(path) {
    await page.goto(`${site.origin}/${path}`)
    await page.evaluate(script)
  }
  return { page, session, load, [Symbol.asyncDispose]: () => page.close() }
}

/** One read of a fresh page, with the reader's code loaded and not yet warm. */
async function timeRead(reader, path, scroll) {
  await using tab = await openTab()
  const { page, session } = tab
  await tab.load(path)
  await page.evaluate((share) => scrollTo(0, document.body.scrollHeight * share), scroll)
  // This makes Playwright inject its own script.
  await page.locator('title').count()
  await session.send('Performance.enable', { timeDomain: 'threadTicks' })
  const cpu = async () =>
    (await session.send('Performance.getMetrics')).metrics.find(({ name }) => name === 'TaskDuration').value * 1000
  // Charts animate for a while, and would be counted with the reader.
  for (let tries = 0, before = Number.NEGATIVE_INFINITY; tries < 30 && (await cpu()) - before > 2; tries++) {
    before = await cpu()
    await page.waitForTimeout(100)
  }

  const before = await cpu()
  const texts = [await reader(page)].flat()
  const ms = (await cpu()) - before
  const counts = texts.map((text) => countTokens(text))
  return { ms, tokens: sum(counts), longest: Math.max(...counts) }
}

/** The readers take turns, so that a busy machine slows them alike. Gives each one's median. */
async function measure(path, names, scroll = 0) {
  const samples = Object.fromEntries(names.map((name) => [name, []]))
  for (let round = 0; round < rounds; round++) {
    for (const name of names) samples[name].push(await timeRead(readers[name], path, scroll))
  }
  return Object.fromEntries(names.map((name) => [name, samples[name].toSorted((a, b) => a.ms - b.ms)[rounds >> 1]]))
}

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0)
const cell = ({ tokens, ms }) => `${tokens} tokens, ${ms.toFixed(1)} ms`

function check(what, figure, isMet) {
  console.log(`${isMet ? 'met   ' : 'MISSED'} ${what}: ${figure}`)
  if (!isMet) process.exitCode = 1
}

console.log(`Chromium ${browser.version()}, ${cpus().length} × ${cpus()[0].model}\n`)
const results = []
for (const path of pages) {
  const result = await measure(path, ['whole', 'playwright'])
  results.push(result)
  console.log(`${path}: Pagehand ${cell(result.whole)}; Playwright ${cell(result.playwright)}`)
}

const names = []
const firstReads = []
await using tab = await openTab()
for (const path of [...pages, ...morePages, ...densePages]) {
  await tab.load(path)
  firstReads.push(countTokens(await readers.first(tab.page)))
  for (const { expected, given } of await compareNames(tab.session)) {
    names.push({ expected, given })
    if (given !== expected) console.log(`${path}: ${JSON.stringify(expected)} is ${JSON.stringify(given) ?? 'missing'}`)
  }
}
const tables = {
  top: await measure('long-table', ['first', 'pageAgent']),
  middle: await measure('long-table', ['first', 'pageAgent'], 0.5),
}

console.log()
const right = names.filter(({ expected, given }) => given === expected).length
check(
  "Controls with Chromium's name",
  `${right} of ${names.length}, on ${pages.length + morePages.length} pages`,
  right / names.length >= 0.99,
)
for (const [measure, share] of Object.entries({ tokens: 1 / 3, ms: 1 / 2 })) {
  const [ours, theirs] = ['whole', 'playwright'].map((name) => sum(results.map((result) => result[name][measure])))
  check(
    `Whole pages, ${measure}`,
    `${Math.round(ours)} to Playwright's ${Math.round(theirs)} (${(ours / theirs).toFixed(3)})`,
    ours <= theirs * share,
  )
}
const longest = Math.max(
  ...firstReads,
  ...results.map(({ whole }) => whole.longest),
  ...Object.values(tables).map(({ first }) => first.tokens),
)
check('Longest read, tokens', longest, longest <= 2_000)
for (const [place, { first, pageAgent }] of Object.entries(tables)) {
  const figure = `${cell(first)}; page-agent ${cell(pageAgent)} (${(first.ms / pageAgent.ms).toFixed(3)})`
  check(`5,000 rows, from the ${place}`, figure, first.ms <= pageAgent.ms / 10)
}
