import assert from 'node:assert/strict'
import { existsSync, readFileSync, realpathSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { fileURLToPath } from 'node:url'
import { call } from '../../support/provider.ts'
import { scratchFolder } from '../../support/server.ts'
import { until } from '../../support/wait.ts'
import { chatWith, openSource, ownCommand } from './mcp-support/open.ts'

const published = (name) => fileURLToPath(import.meta.resolve(`@modelcontextprotocol/${name}/dist/index.js`))
const own = (...args) => ({ command: process.execPath, args: [ownCommand, ...args] })
const script = (code, ...args) => ({ command: process.execPath, args: ['-e', code, ...args] })

function isAlive(pid) {
  try {
    process.kill(pid, 0)
    // In a container, nobody may be there to collect an orphan that has died.
    return process.platform !== 'linux' || !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
  } catch {
    return false
  }
}

test('server-memory: a tool asks until the owner classes it, and a disabled one is not offered', async (t) => {
  const { provider, tab } = await chatWith(t, {
    command: process.execPath,
    args: [published('server-memory')],
    env: { MEMORY_FILE_PATH: join(scratchFolder(), 'memory.jsonl') },
    tools: { search_nodes: { class: 'read' }, delete_entities: { enabled: false } },
  })
  const entities = [{ name: 'Ada', entityType: 'customer', observations: ['Rides a tandem'] }]
  provider.play(call('create_entities', { entities }), call('search_nodes', { query: 'tandem' }))
  await tab.say('Remember my bike')
  assert.deepEqual([tab.outcomes, tab.calls[0].class], [['asking'], 'unclassified'])
  await tab.do('approve', { call: tab.calls[0].id })
  await tab.until(() => tab.status === 'idle')

  assert.deepEqual(tab.outcomes, ['done', 'done'])
  assert.deepEqual(provider.last().results[1], { entities, relations: [] })
  assert.ok(provider.last().toolNames.includes('delete_relations'))
  assert.ok(!provider.last().toolNames.includes('delete_entities'))
})

test('server-filesystem: trusted annotations give classes, and each kind of result becomes text', async (t) => {
  const files = realpathSync(scratchFolder())
  writeFileSync(join(files, 'hours.txt'), 'Open from "nine"\nto five')
  writeFileSync(join(files, 'logo.png'), Buffer.alloc(3_000, 7))
  writeFileSync(join(files, 'long.txt'), 'word '.repeat(50_000))
  const { provider, tab, group } = await chatWith(
    t,
    { command: process.execPath, args: [published('server-filesystem'), files], trustAnnotations: true },
    { only: ['read_text_file', 'read_media_file', 'create_directory', 'write_file'] },
  )
  assert.deepEqual(Object.fromEntries((await group()).tools.map((tool) => [tool.name, tool.class])), {
    read_text_file: 'read',
    read_media_file: 'read',
    create_directory: 'write',
    write_file: 'destructive',
  })

  const read = (tool, name) => call(tool, { path: join(files, name) })
  provider.play([
    read('read_text_file', 'hours.txt'),
    read('read_media_file', 'logo.png'),
    read('read_text_file', 'long.txt'),
    read('read_text_file', 'missing.txt'),
  ])
  await tab.say('What is there?')
  const [hours, logo, long, missing] = provider.last().results
  assert.deepEqual(tab.outcomes, ['done', 'done', 'done', 'failed'])
  assert.equal(hours, 'Open from "nine"\nto five')
  assert.equal(logo, '[image not shown: image/png, 3000 bytes]')
  assert.ok(long.length <= 24_000 && long.includes('[cut:'))
  assert.match(missing.reason, /ENOENT.*missing\.txt/)
})

test('a command starts beside the configuration, with no environment but what it is given', async (t) => {
  process.env.PAGEHAND_TEST_PRIVATE = 'for the server alone'
  t.after(() => delete process.env.PAGEHAND_TEST_PRIVATE)
  const env = { LEVEL: 3, VERBOSE: true, NOTES_KEY: 'abcd' }
  const { run, folder } = await openSource(t, { ...own('--token', 'tok-9876', 'postgres://ada:pa%24s5@db/x'), env })
  const about = JSON.parse(await run('about'))

  const { HOME, LOGNAME, PATH, SHELL, TERM, USER, __CF_USER_TEXT_ENCODING, ...rest } = about.env
  assert.deepEqual(rest, { LEVEL: '3', VERBOSE: 'true', NOTES_KEY: '[redacted]' })
  assert.equal(PATH, process.env.PATH)
  assert.equal(about.cwd, realpathSync(folder))
  assert.deepEqual(about.args, ['--token', '[redacted]', 'postgres://ada:[redacted]@db/x'])
})

test('a command that speaks only the 2026 protocol works', async (t) => {
  const { run } = await openSource(t, own('new'))
  assert.deepEqual(JSON.parse(await run('about')).args, ['new'])
})

test('a crash leaves its call unknown and unrepeated, tells the owner why, and the command starts again', async (t) => {
  const { source, run, warnings, folder } = await openSource(t, { ...own(), env: { DATABASE_KEY: 'key-12345' } })
  assert.match(await run('crash'), /^unknown/)
  await until(() => warnings.length === 2)
  assert.deepEqual(warnings, [
    'The MCP server cannot be reached. The command ended (exit code 3). Its last output: The database refused [redacted]',
    'The MCP server can be reached again.',
  ])
  assert.deepEqual([source.unreachable, source.notes], [false, []])
  assert.ok(JSON.parse(await run('about')).pid)
  assert.equal(readFileSync(join(folder, 'crashes'), 'utf8'), 'crash\n')
})

test('an answer too large to hold fails its call, and not the next', async (t) => {
  const { run } = await openSource(t, { ...own(), tools: { flood: { class: 'read' } } })
  assert.match(await run('flood'), /^failed/)
  assert.ok(JSON.parse(await run('about')).pid)
})

test('closing ends a stubborn server that a launcher started', { skip: process.platform === 'win32' }, async (t) => {
  const launcher = 'child_process.spawn(process.execPath, process.argv.slice(1), { stdio: "inherit" })'
  const { source, run } = await openSource(t, script(launcher, ownCommand, 'stubborn'))
  const { pid } = JSON.parse(await run('about'))
  assert.ok(isAlive(pid))
  await source.close()
  await until(() => !isAlive(pid), undefined, 500)
})

test('a command that never answers delays no chat, and is ended with the server', async (t) => {
  const silent = script('fs.writeFileSync("pid", String(process.pid)); setTimeout(() => {}, 30_000)')
  const { tab, group, folder, restart } = await chatWith(t, silent, { wait: false, only: ['search'] })
  await tab.say('Hello')
  assert.deepEqual([tab.replies, (await group()).unavailable], [['Done.'], 'unreachable'])

  const file = join(folder, 'pid')
  const pid = await until(() => existsSync(file) && Number(readFileSync(file, 'utf8')))
  await restart({})
  assert.ok(!isAlive(pid))
})

test('a command or a script that does not exist is named as the fault', async (t) => {
  const { source } = await openSource(t, { command: './no-such-command' })
  assert.equal(source.unreachable, true)
  assert.match(source.notes[0], /cannot be started \(ENOENT\)/)
  const { warnings } = await openSource(t, { command: process.execPath, args: ['./no-such-script.js'] })
  assert.match(warnings[0], /exit code 1.*Cannot find module .*no-such-script/)
})
