import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { runCli } from '../support/cli.ts'
import { startSite } from './support.ts'

test('an owner changes a live agent, takes it back, and reads the chat that stayed open', async (t) => {
  const { openTab, provider, folder } = await startSite(t, { agent: { instructions: 'Be formal.' } })
  const pagehand = async (...args) => (await runCli(folder, args)).stdout
  provider.otherwise = ({ request }) => `${request.heard.length}: ${request.instructions.split('\n')[0]}`
  const { chat } = await openTab()
  await chat.open()
  async function hears(text) {
    await chat.say('Who are you?')
    await chat.sees(text)
  }
  await hears('1: Be formal.')

  const file = join(folder, 'pagehand.yaml')
  writeFileSync(file, readFileSync(file, 'utf8').replace('Be formal.', 'Be chatty.'))
  await pagehand('publish')
  await hears('2: Be chatty.')
  await pagehand('rollback')
  await hears('3: Be formal.')

  const [{ id }] = JSON.parse(await pagehand('chats', 'list', '--json'))
  assert.match(await pagehand('chats', 'show', id), /1: Be formal.*2: Be chatty.*3: Be formal/s)
})
