import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { text } from 'node:stream/consumers'
import { test } from 'node:test'
import { builtCli } from '../support/cli.ts'
import { identity, signedIn } from '../support/identity.ts'
import { call } from '../support/provider.ts'
import { visit } from '../support/visitor.ts'
import { deployment } from './support.ts'

const hostile = 'Hi\u001b[2J\u009b\u202e\r\n2027-01-01T00:00:00.000Z Agent\u2028=cmd()'

/** Ann's chat has calls, an approval and a timer; a stranger's has hostile text; a third was never written in. */
async function withChats(t) {
  const scene = await deployment(t, { portal: { identity } })
  const { url } = await scene.start()
  const [ann, stranger] = [await visit(t, url, await signedIn('ann')), await visit(t, url), await visit(t, url)]
  const timer = call('schedule_next_message', { title: 'Ask again', delay_seconds: 3_600 })
  scene.provider.play([call('change', { hour: 15 }), call('erase'), timer])
  await ann.say('Move my delivery')
  await ann.do('approve', { call: ann.calls[0].id, input: { hour: 16 } })
  await ann.do('decline', { call: ann.calls[1].id, reason: 'Not that' })
  await ann.rests()
  await stranger.say(hostile)
  return { ...scene, ann, stranger }
}

test('chats are listed by portal, visitor and date', async (t) => {
  const { json, ann, stranger } = await withChats(t)
  const ids = async (...filter) => (await json('chats', 'list', ...filter)).map(({ id }) => id)
  const day = (offset) => new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10)
  const [theirs, hers] = await json('chats', 'list')
  assert.deepEqual([hers.visitor, hers.timers, hers.opening], ['shop:ann', 1, 'Move my delivery'])
  assert.deepEqual(
    await Promise.all([
      ids('--visitor', 'shop:ann'),
      ids('--visitor', 'ann'),
      ids('--visitor', theirs.visitor),
      ids('--portal', 'shop', '--since', day(-1), '--until', day(0), '--limit', '1'),
      ids('--portal', 'other'),
      ids('--since', day(1)),
      ids('--until', day(-2)),
      ids('--visitor', ''),
      ids('--project', ''),
    ]),
    [[ann.chat.id], [ann.chat.id], [stranger.chat.id], [stranger.chat.id], [], [], [], [], []],
  )
})

test('a chat is shown with its calls, approvals and timers', async (t) => {
  const { run, ann } = await withChats(t)
  const { stdout } = await run(['chats', 'show', ann.chat.id])
  assert.match(stdout, /^shop:ann on shop, idle\n\n\S+ Visitor\n {2}\| Move my delivery\n/)
  assert.match(stdout, /Call: approved, corrected, done\n {2}\| change \{"hour":16\}\n.*"did/)
  assert.match(stdout, /Call: declined\n {2}\| erase \{\}\n.*Not that/)
  assert.match(stdout, /Timer pending, for \S+\n {2}\| Ask again\n$/)
  assert.match((await run(['chats', 'show', 'none'])).stderr, /There is no chat none/)
})

test("a visitor's text cannot drive the terminal or pass for the transcript, and is exported as it was", async (t) => {
  const { run, json, ann, stranger } = await withChats(t)
  const commands = [['list'], ['show', stranger.chat.id], ['export']]
  const [list, show, exported] = await Promise.all(commands.map(async (args) => (await run(['chats', ...args])).stdout))
  assert.doesNotMatch(list + show + exported, /[^\P{Cc}\n]|\u202e|\u2028|^2027-01-01/mu)

  const chats = exported
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line))
  assert.equal(chats[0].entries[0].text, hostile)
  assert.deepEqual(chats[1], await json('chats', 'show', ann.chat.id))
})

test('an export ends quietly when its reader does', async (t) => {
  const { folder, database } = await withChats(t)
  const exporting = spawn(process.execPath, [builtCli, 'chats', 'export'], { cwd: folder, env: database })
  exporting.stdout.destroy()
  const [complaint, [code]] = await Promise.all([text(exporting.stderr), once(exporting, 'exit')])
  assert.deepEqual([complaint, code], ['', 0])
})
