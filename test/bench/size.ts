/** Measures the JS and CSS that a browser loads from the built server, and fails over budget. */
import { languages } from '../../protocol/texts/index.ts'
import { call } from '../support/provider.ts'
import { serveSite } from '../support/site.ts'
import { coldPage, launch, scope, sum, watchCode } from './widget/browser.ts'
import { budgets } from './widget/rows.ts'

const reply = 'Your **order** has [shipped](https://example.com):\n\n| Item |\n|---|\n| `B-1` |'

/** Inline, so that it is not weighed. The address says which language, and whether there is a page tool. */
const html = () => `<script>
  document.documentElement.lang = location.pathname.slice(1)
  const tool = { name: 'read_cart', description: 'Lists the cart', class: 'read', execute: () => [] }
  if (location.search) window.pagehand = [(pagehand) => pagehand.registerTool(tool)]
</script>`

await using t = scope()
const { site, provider } = await serveSite(t, {
  html,
  agent: { tools: [{ source: 'shop', startOn: true }] },
  portal: { execution: 'hybrid' },
})
const browser = t.use(await launch())

list('Never opened', await loadedBy('/en'), budgets.closed)
list("Open, with a server tool's call and a reply", await loadedBy('/en', 'look'), budgets.open)
list("Open, with a page tool's call and a reply", await loadedBy('/en?tool', 'read_cart'), budgets.open)
console.log('\nThe same in each other language')
for (const language of languages.filter((language) => language !== 'en')) {
  check(await loadedBy(`/${language}?tool`, 'read_cart'), budgets.open, `${language}: `)
}

/** With a tool, the chat is opened and has it called. */
async function loadedBy(path, tool = undefined) {
  await using visit = scope()
  const page = await coldPage(visit, browser)
  const weigh = watchCode(page)
  await page.goto(site + path)
  const launcher = page.getByRole('button', { name: 'Open chat' })
  await launcher.waitFor()
  if (tool) {
    provider.play(call(tool), reply)
    await launcher.click()
    const frame = page.frameLocator('iframe')
    await frame.getByRole('textbox').fill('Where is my order?')
    await frame.getByRole('textbox').press('Enter')
    await frame.locator('.call.done').waitFor()
    await frame.getByRole('table').waitFor()
  }
  return await weigh()
}

function list(state, files, budget) {
  console.log(`\n${state} (gzip bytes)`)
  for (const { bytes, path } of files) row(bytes, path)
  check(files, budget)
}

function check(files, budget, label = '') {
  const total = sum(files.map(({ bytes }) => bytes))
  row(total, `${label}${total > budget ? 'OVER' : 'within'} the budget of ${budget.toLocaleString('en')}`)
  if (total > budget) process.exitCode = 1
}

function row(bytes, label) {
  console.log(`${bytes.toLocaleString('en').padStart(8)}  ${label}`)
}
