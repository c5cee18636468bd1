/** Measures the JS and CSS that a browser loads from the built server, and fails over budget. */
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtemp, rm, writeFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createInterface } from 'node:readline'
import { gzipSync } from 'node:zlib'
import { LLMock } from '@copilotkit/aimock'
import { chromium } from 'playwright-core'
import { chromiumArgs, findChromium } from '../support/browsers.ts'

const budgets = { closed: 3_500, open: 55_000 }
const reply = 'Your **order** has [shipped](https://example.com):\n\n| Item | Code |\n|---|---|\n| Bell | `B-1` |'

await using stack = new AsyncDisposableStack()

const model = new LLMock({ host: '127.0.0.1', port: 0 }).onMessage(/./, { content: reply })
await model.start()
stack.defer(() => model.stop())

const site = createServer((_, response) => {
  response.setHeader('content-type', 'text/html')
  response.end(`<!doctype html><script async src="${server}/bridge.js" data-portal="shop"></script>`)
})
await once(stack.use(site).listen(0, '127.0.0.1'), 'listening')
const origin = `http://127.0.0.1:${(site.address() as AddressInfo).port}`
const server = await startPagehand()

const browser = stack.use(await chromium.launch({ executablePath: findChromium(), args: chromiumArgs }))
const page = await browser.newPage()
const loaded = new Map<string, Promise<Buffer>>()
page.on('response', (response) => {
  const isCode = ['script', 'stylesheet'].includes(response.request().resourceType())
  if (isCode) loaded.set(new URL(response.url()).pathname, response.body())
})

await page.goto(origin)
await page.getByRole('button', { name: 'Open chat' }).waitFor()
await check('Never opened', budgets.closed)

await page.getByRole('button', { name: 'Open chat' }).click()
const chat = page.frameLocator('iframe[title="Chat"]')
await chat.getByRole('textbox', { name: 'Message' }).fill('Where is my order?')
await chat.getByRole('button', { name: 'Send' }).click()
await chat.getByRole('log').getByRole('table').waitFor()
await check('Open, with a reply', budgets.open)

async function check(state: string, budget: number) {
  // Whatever is fetched a moment later counts too.
  await page.waitForTimeout(1000)
  const row = (bytes: number, label: string) => console.log(`${bytes.toLocaleString('en').padStart(8)}  ${label}`)
  let total = 0
  console.log(`\n${state} (gzip bytes)`)
  for (const [path, body] of loaded) {
    const bytes = gzipSync(await body, { level: 9 }).length
    total += bytes
    row(bytes, path)
  }
  row(total, `${total > budget ? 'OVER' : 'within'} the budget of ${budget.toLocaleString('en')}`)
  if (total > budget) process.exitCode = 1
}

async function startPagehand() {
  const folder = await mkdtemp(join(tmpdir(), 'pagehand-size-'))
  stack.defer(() => rm(folder, { recursive: true, force: true }))
  const config = join(folder, 'pagehand.yaml')
  const agent = {
    model: { provider: 'openai-compatible', name: 'mock', baseUrl: `${model.url}/v1` },
    instructions: 'You help the customers of a shop.',
    timers: true,
  }
  await writeFile(
    config,
    JSON.stringify({ agents: { agent }, portals: { shop: { agent: 'agent', origins: [origin] } } }),
  )

  const bin = join(import.meta.dirname, '../../dist/server/bin.js')
  const child = spawn(process.execPath, [bin, 'serve', '--config', config, '--port', '0'], {
    stdio: ['ignore', 'pipe', 'inherit'],
  })
  const exited = once(child, 'exit')
  stack.defer(async () => {
    child.kill()
    await exited
  })
  for await (const line of createInterface(child.stdout)) {
    const { url } = JSON.parse(line)
    if (url) return url as string
  }
  throw new Error('The server did not start. Has `npm run build` been run?')
}
