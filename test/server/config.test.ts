import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { folderWith, runCli } from '../support/cli.ts'
import { scratchFolder } from '../support/server.ts'

const good = `agents:
  support:
    model:
      provider: openai
      name: a-model
      apiKey: \${KEY}
    stepLimit: 20
portals:
  shop:
    agent: support
    origins: [https://shop.example.com]
`
const env = { KEY: 'sk-never-shown' }
const check = (text, options = { env }) => runCli(folderWith(text), ['check'], options)

const mistakes = {
  'a misspelt key': [
    good.replace('stepLimit', 'steplimit'),
    /:7:5 agents\.support\.steplimit: .*Did you mean "stepLimit"\?/,
  ],
  'a number out of range': [good.replace('20', '200'), /:7:5 agents\.support\.stepLimit: Use at most 100\./],
  'a wrong choice': [
    good.replace('openai', 'open-ai'),
    /:4:7 agents\.support\.model\.provider: Use one of: openai, anthropic/,
  ],
  'a missing key': [good.replace('      name: a-model\n', ''), /:3:5 agents\.support\.model\.name: This is missing/],
  'a variable that is not set': [
    good.replace('KEY', 'OTHER'),
    /:6:7 agents\.support\.model\.apiKey: OTHER is not set\. Set it/,
  ],
  "a variable in Docker's form": [good.replace('KEY', 'KEY:?required'), /apiKey: Write a variable as/],
  'a variable with no braces': [good.replace('{KEY}', 'KEY'), /apiKey: Write a variable as/],
  'an address with its endpoint': [
    good.replace('name:', 'baseUrl: https://example.com/v1/chat/completions\n      name:'),
    /baseUrl: End the address before/,
  ],
  'a time zone by its initials': [
    good.replace('stepLimit: 20', 'supportHours: { timeZone: PST, shifts: [] }'),
    /timeZone: Write an IANA/,
  ],
  'an indent pasted from a web page': [
    good.replace('    stepLimit', '\u00a0\u00a0\u00a0\u00a0stepLimit'),
    /:7:1 .*non-breaking/,
  ],
  'a server with no address': [
    good.replace('openai', 'openai-compatible'),
    /model\.baseUrl: openai-compatible needs this/,
  ],
  'an agent that does not exist': [
    good.replace('agent: support', 'agent: sales'),
    /:10:5 portals\.shop\.agent: .*use one of: support/,
  ],
  'an origin with a path': [
    good.replace('.com]', '.com/cart]'),
    /:11:15 portals\.shop\.origins\.0: .*Write https:\/\/shop\.example\.com\./,
  ],
  'an origin with no scheme': [good.replace('https://', ''), /origins\.0: Write the scheme and the host/],
  'an origin that would end the header': [good.replace('.com]', '.com;script-src]'), /origins\.0: Write the scheme/],
  'a colour read as a comment': [
    `${good}    accent: #0b6e4f\n`,
    /:12:5 portals\.shop\.accent: Put the colour in quotes/,
  ],
  'a start outside the choices': [`${good}    modes: [auto]\n`, /portals\.shop\.modes: Chats start with "mode: ask"/],
  'a kind of source that does not exist': [
    `${good}sources:\n  shop: { type: soap }\n`,
    /:13:11 sources\.shop\.type: Use one of: api/,
  ],
  'a tab': [good.replace('  support', '\tsupport'), /:2:1 .*Indent with spaces\./],
  'a key given twice': [`${good}    agent: support\n`, /:12:5 .*Remove or rename one/],
  'an alias to nowhere': [good.replace('20', '*limit'), /pagehand\.yaml.*limit.*aliases/],
  'an empty file': ['', /:1:1 portals: This is missing/],
  'UTF-16': [Buffer.from(`\ufeff${good}`, 'utf16le'), /pagehand\.yaml is not UTF-8 text\. Save it as UTF-8\./],
}

test('a wrong configuration names the file, line, key and remedy', { concurrency: 2 }, async (t) => {
  const each = Object.entries(mistakes).map(([name, [text, message]]) =>
    t.test(name, async () => {
      const { code, stderr } = await check(text)
      assert.equal(code, 1)
      assert.match(stderr, /^pagehand\.yaml/)
      assert.match(stderr, message)
      assert.doesNotMatch(stderr, /\n\s+at |sk-never-shown/)
    }),
  )
  await Promise.all(each)
})

test('every fault is named at once, in the order of the file', async () => {
  const { stderr } = await check(good.replace('20', 'many').replace('a-model', '4.1'), { env: {} })
  assert.deepEqual(stderr.match(/^pagehand\.yaml:\d+/gm), ['pagehand.yaml:5', 'pagehand.yaml:6', 'pagehand.yaml:7'])
})

test('a file as Windows saves it, with a .env beside it, reads as a clean one', async () => {
  const windows = (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`
  const folder = folderWith(windows(good.replace('https://shop.example.com', 'https://Shop.example.com/')))
  writeFileSync(join(folder, '.env'), windows('KEY=sk-1\n'))
  const clean = await check(good)
  assert.equal(clean.code, 0)
  assert.deepEqual(await runCli(folder, ['check']), clean)
})

test('a variable can give a number, and stays text where text is wanted', async () => {
  const text = good.replace('20', `\${STEPS}`).replace('a-model', `\${MODEL}`)
  assert.match((await check(text, { env: { ...env, STEPS: '7', MODEL: '4.10' } })).stdout, /\(4\.10\)/)
})

test('check points out a rule that names no server tool', async () => {
  const { stdout } = await check(good.replace('stepLimit: 20', 'rules: { delete_al: never }'))
  assert.match(stdout, /no server tool is named "delete_al"/)
})

test('with no file, the message says how to get one', async () => {
  const { code, stderr } = await runCli(scratchFolder(), ['serve'])
  assert.deepEqual([code, /Run "pagehand init"/.test(stderr)], [1, true])
})

test('init writes a file that passes check, holds no key, and is never overwritten', async () => {
  const folder = scratchFolder()
  const options = { env: { ANTHROPIC_API_KEY: 'sk-never-shown' } }
  assert.match((await runCli(folder, ['init'], options)).stdout, /provider anthropic/)
  assert.equal((await runCli(folder, ['check'], options)).code, 0)
  assert.match((await runCli(folder, ['check'])).stderr, /ANTHROPIC_API_KEY is not set/)
  assert.match((await runCli(folder, ['init'])).stderr, /exists already/)
})
