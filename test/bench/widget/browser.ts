import { setTimeout as sleep } from 'node:timers/promises'
import { gzipSync } from 'node:zlib'
import { chromium } from 'playwright-core'
import { chromiumArgs, findChromium } from '../../support/browsers.ts'

/** No name resolves but loopback's, so a peer cannot fetch a font or report home. */
const loopbackOnly = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1'

export const launch = () => chromium.launch({ executablePath: findChromium(), args: [...chromiumArgs, loopbackOnly] })

/** Stands in for a test, to which the helpers in test/support hand what they start. */
export function scope() {
  const stack = new AsyncDisposableStack()
  return Object.assign(stack, { after: (end) => stack.defer(end) })
}

/** A page in a context of its own, with nothing cached or stored. */
export async function coldPage(t, browser) {
  const context = t.use(await browser.newContext({ viewport: { width: 1280, height: 800 } }))
  return context.newPage()
}

/** Notes the JS and CSS that a page asks for. The function that it returns gives the gzip bytes of each so far. */
export function watchCode(page) {
  const addresses = new Set()
  page.on('request', (request) => /\.(js|css)$/.test(request.url()) && addresses.add(request.url()))

  async function weigh(address) {
    const body = await (await fetch(address)).bytes()
    return { path: new URL(address).pathname, bytes: gzipSync(body, { level: 9 }).length }
  }
  return async () => {
    // Whatever is fetched a moment later counts too.
    await sleep(1_000)
    return Promise.all([...addresses].map(weigh))
  }
}

/**
 * The main-thread tasks of every page and frame while `work` runs, in milliseconds of thread time:
 * unlike the clock, that does not run while another process has the core.
 */
export async function traced(browser, work) {
  // Without `-*` every default category is recorded too, and the recording is a good part of what is measured.
  await browser.startTracing(undefined, { categories: ['-*', 'disabled-by-default-devtools.timeline'] })
  const outcome = await work().catch(async (error) => {
    await browser.stopTracing()
    throw error
  })
  const { traceEvents } = JSON.parse(await browser.stopTracing())

  const named = (kind, name) => traceEvents.filter((event) => event.name === kind && event.args.name === name)
  const threadOf = ({ pid, tid }) => `${pid}/${tid}`
  // Parts of the browser's own window are rendered too, by processes of another name.
  const renderers = new Set(named('process_name', 'Renderer').map(({ pid }) => pid))
  const mains = new Set(
    named('thread_name', 'CrRendererMain')
      .filter(({ pid }) => renderers.has(pid))
      .map(threadOf),
  )
  const tasks = traceEvents
    .filter((event) => event.name === 'RunTask' && mains.has(threadOf(event)))
    .map(({ tdur = 0 }) => tdur / 1000)
  return { ...outcome, cpu: sum(tasks), longestTask: tasks.reduce((a, b) => Math.max(a, b), 0) }
}

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0)
