/** What `init` and `dev` tell an owner who starts from an empty folder. */
import assert from 'node:assert/strict'
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { runCli, startCli } from '../support/cli.ts'
import { scratchFolder } from '../support/server.ts'
import { until } from '../support/wait.ts'

test('init takes the provider from a key in .env', async () => {
  const folder = scratchFolder()
  writeFileSync(join(folder, '.env'), 'ANTHROPIC_API_KEY=sk-test')
  const { stdout } = await runCli(folder, ['init'])
  assert.match(stdout, /provider anthropic/)
  assert.doesNotMatch(stdout, /Set /)
  assert.equal((await runCli(folder, ['check'])).code, 0)
})

test('init with --config gives a next command and a schema path that fit that file', async () => {
  const folder = scratchFolder()
  mkdirSync(join(folder, 'chat'))
  const { stdout } = await runCli(folder, ['init', '--config', 'chat/shop.yaml'])
  assert.match(stdout, /npx pagehand dev --config chat\/shop\.yaml$/m)
  assert.match(readFileSync(join(folder, 'chat/shop.yaml'), 'utf8'), /\$schema=\.\.\/node_modules\/pagehand\//)
})

test('dev prints the script tag, and the origins on which it works', async (t) => {
  const [folder, env] = [scratchFolder(), { OPENAI_API_KEY: 'sk-test' }]
  await runCli(folder, ['init'], { env })
  const server = await startCli(t, folder, ['dev', '--port', '0'], { env })
  await until(
    () => server.output.includes('</script>'),
    () => server.output,
  )
  assert.match(server.output, /http:\/\/localhost:3000 .*portals\.site\.origins/)
  assert.ok(server.output.includes(`<script async src="${server.url}/bridge.js" data-portal="site"></script>`))
})
