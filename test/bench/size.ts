/** Measures the JS and CSS that a browser loads from the built server, and fails over budget. */
import { call } from '../support/provider.ts'
import { chatIn, serveSite } from '../support/site.ts'
import { coldPage, launch, scope, sum, watchCode } from './widget/browser.ts'
import { budgets } from './widget/rows.ts'

await using t = scope()
const { site, provider } = await serveSite(t, { agent: { tools: [{ source: 'shop', startOn: true }] } })
const page = await coldPage(t, t.use(await launch()))
const weigh = watchCode(page)

await page.goto(site)
await page.getByRole('button', { name: 'Open chat' }).waitFor()
await check('Never opened', budgets.closed)

provider.play(call('look'), 'Your **order** has [shipped](https://example.com):\n\n| Item |\n|---|\n| `B-1` |')
const chat = await chatIn(page).open()
await chat.say('Where is my order?')
await chat.log.getByRole('table').waitFor()
await check('Open, with a call and a reply', budgets.open)

async function check(state, budget) {
  const files = await weigh()
  const total = sum(files.map(({ bytes }) => bytes))
  const row = (bytes, label) => console.log(`${bytes.toLocaleString('en').padStart(8)}  ${label}`)
  console.log(`\n${state} (gzip bytes)`)
  for (const { bytes, path } of files) row(bytes, path)
  row(total, `${total > budget ? 'OVER' : 'within'} the budget of ${budget.toLocaleString('en')}`)
  if (total > budget) process.exitCode = 1
}
