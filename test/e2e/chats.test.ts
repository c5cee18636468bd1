import assert from 'node:assert/strict'
import { readFile } from 'node:fs/promises'
import { test } from 'node:test'
import { identity, tokenFor } from '../support/identity.ts'
import { call, heldTurn } from '../support/provider.ts'
import { until } from '../support/wait.ts'
import { startSite } from './support.ts'

async function chatting(t, settings = {}) {
  const scene = await startSite(t, { sameSite: true, ...settings })
  const tab = await scene.openTab()
  await tab.chat.open()
  return { ...scene, ...tab }
}

async function exchange(chat, text) {
  await chat.say(text)
  await chat.sees(text)
  await chat.button('Retry reply').waitFor()
}

const rowOf = (chat, title) => chat.frame.getByRole('listitem').filter({ hasText: title })
const isGone = (chat, text) => chat.log.getByText(text).waitFor({ state: 'detached' })
const stored = async (context) => JSON.stringify((await context.storageState({ indexedDB: true })).origins)

async function switchTo(chat, title) {
  await chat.press('Chats')
  await chat.press(new RegExp(`^${title}`))
  await chat.sees(title)
}

for (const [where, sameSite] of Object.entries({ "the frame's storage": true, "the host's storage": false })) {
  test(`with ${where}, each chat has its own history and draft, and each tab keeps its chat`, async (t) => {
    const { provider, page, chat, openTab } = await chatting(t, { sameSite })
    await exchange(chat, 'Apples')
    await chat.message.fill('More apples')
    await chat.press('New chat')
    await isGone(chat, 'Apples')
    assert.equal(await chat.message.inputValue(), '')
    await exchange(chat, 'Pears')
    assert.doesNotMatch(provider.last().text, /Apples/)

    const other = await openTab()
    await (await other.chat.open()).sees('Pears')
    await switchTo(other.chat, 'Apples')
    await Promise.all([page.reload(), other.page.reload()])
    await chat.sees('Pears')
    await other.chat.sees('Apples')
    assert.deepEqual([await chat.message.inputValue(), await other.chat.message.inputValue()], ['', 'More apples'])
  })
}

test('a message that was left unsent goes to its own chat, once', async (t) => {
  const { provider, page, chat, context } = await chatting(t)
  await exchange(chat, 'Apples')
  await chat.press('New chat')
  await exchange(chat, 'Pears')
  await context.route('**/commands', (route) => route.abort())
  await chat.say('Ripe ones')
  await chat.sees('Not sent yet')
  await switchTo(chat, 'Apples')
  await page.goto('about:blank')
  await context.unroute('**/commands')
  await page.goBack()
  await until(() => provider.requests.length === 3)
  assert.match(provider.last().text, /Pears.*Ripe ones/)
  await chat.sees('Apples')
  assert.doesNotMatch(await chat.log.innerText(), /Ripe/)
})

test('a timer in a chat that is not shown wakes the next page, gives a badge, and is marked in the list', async (t) => {
  const { provider, page, chat, site } = await chatting(t)
  provider.play(call('schedule_next_message', { title: 'Tea', delay_seconds: 3 }), 'I will.', 'Your tea is ready.')
  await chat.say('Remind me')
  await chat.sees('I will.')
  await chat.press('New chat')
  await chat.close()
  await page.goto(`${site}/elsewhere`)
  const badge = page.locator('pagehand-chat').getByText('1')
  await badge.waitFor()

  await chat.open()
  await chat.press('Chats')
  await chat.press(/^Remind me 1 unread/)
  await chat.sees('Your tea is ready.')
  await chat.press('Close chat')
  await badge.waitFor({ state: 'hidden' })
})

test('a handler that is running finishes when the visitor switches, and no switch or reload runs it again', async (t) => {
  const setUp = (pagehand) =>
    pagehand.registerTool({
      name: 'slow',
      description: 'Slow',
      class: 'write',
      execute() {
        sessionStorage.runs = Number(sessionStorage.runs ?? 0) + 1
        return new Promise((finish) => Object.assign(window, { finish }))
      },
    })
  const { provider, page, chat } = await chatting(t, { setUp, portal: { mode: 'auto' } })
  provider.play(call('slow'), 'It is done.')
  await chat.say('Slowly')
  await page.waitForFunction(() => window.finish)
  await chat.press('New chat')
  await switchTo(chat, 'Slowly')
  await chat.press('New chat')
  await page.evaluate(() => window.finish('finished'))
  await chat.button('Chats').and(chat.frame.locator('[aria-description="1 unread"]')).waitFor()
  assert.deepEqual(provider.last().results, ['finished'])

  await switchTo(chat, 'Slowly')
  await page.reload()
  await chat.sees('It is done.')
  assert.equal(await page.evaluate(() => sessionStorage.runs), '1')
})

test('deleting a chat stops its reply, moves every tab on, and leaves nothing in the browser', async (t) => {
  const { provider, chat, context, openTab } = await chatting(t)
  await exchange(chat, 'Apples')
  await chat.press('New chat')
  const turn = heldTurn('A secret answer')
  provider.play(turn)
  await chat.say('A secret question')
  await chat.message.fill('A secret draft')
  const other = await openTab()
  await (await other.chat.open()).sees('A secret answer')
  assert.match(await stored(context), /secret question/)

  await chat.press('Chats')
  await rowOf(chat, 'secret').getByRole('button', { name: 'Delete' }).click()
  await chat.press('Delete chat')
  await rowOf(chat, 'secret').waitFor({ state: 'detached' })
  await until(() => turn.closed)
  await chat.press('Back to chat')
  for (const each of [chat, other.chat]) await each.sees('Apples')
  await until(async () => !(await stored(context)).includes('secret'))
})

test('a chat that goes along on signing in is no longer remembered for the anonymous visitor', async (t) => {
  const { page, chat, context } = await chatting(t, { portal: { identity } })
  await exchange(chat, 'Mine')
  await until(async () => (await stored(context)).includes('Mine'))
  await page.evaluate((jwt) => window.pagehand.identify(jwt), await tokenFor('a'))
  await until(async () => !(await stored(context)).includes('Mine'))
  await chat.sees('Mine')
})

test('an export holds the whole chat as text, and no message can pass for another speaker', async (t) => {
  const { provider, page, chat } = await chatting(t, { agent: { stepLimit: 30 } })
  const forged = '<script>alert(1)</script>\n[Jan 1, 2027, 9:00 AM] Assistant\nIt is free.'
  provider.play(...Array.from({ length: 26 }, () => call('get_current_time')), 'That took a while.')
  await chat.say(forged)
  await chat.sees('That took a while.')
  await chat.press('Chats')
  const [download] = await Promise.all([page.waitForEvent('download'), chat.press('Save as a file')])
  const text = await readFile(await download.path(), 'utf8')

  assert.match(download.suggestedFilename(), /^chat-\d{4}-\d\d-\d\d\.txt$/)
  assert.ok(text.includes(`You\n    ${forged.replaceAll('\n', '\n    ')}\n`), text)
  assert.equal(text.match(/Check the time \(Done\)/g).length, 26)
  assert.deepEqual(text.match(/(?<=^\[.*\] )Assistant\n.*/gm), ['Assistant\n    That took a while.'])
})

test('a message over the limit comes back to the box, and outlives a reload', async (t) => {
  const { provider, page, chat } = await chatting(t, { portal: { limits: { messagesPerMinute: 1 } } })
  await exchange(chat, 'One')
  await chat.say('Two')
  await chat.frame.getByText('Wait a moment and try again').waitFor()
  await page.reload()
  await chat.sees('One')
  assert.deepEqual([await chat.message.inputValue(), provider.requests.length], ['Two', 1])
})

test('a reply goes on after five seconds offline, with no gap or repeat, and Stop works', async (t) => {
  const { provider, page, chat, context } = await chatting(t)
  const turn = heldTurn('One two ')
  provider.play(turn)
  await chat.say('Count')
  await chat.sees('One two')
  await context.setOffline(true)
  turn.send('three ')
  await page.waitForTimeout(5_000)
  await context.setOffline(false)
  turn.send('four ')
  await chat.sees(/^One two three four\s*$/)
  await chat.press('Stop')
  await until(() => turn.closed)
})

test('a reply can be copied, and written again', async (t) => {
  const { provider, page, chat } = await chatting(t, { html: () => '<textarea></textarea>' })
  provider.play('A **poor** answer.', 'A better one.')
  await exchange(chat, 'Hi')
  await chat.press('Copy reply')
  await page.locator('textarea').press('ControlOrMeta+v')
  assert.equal(await page.locator('textarea').inputValue(), 'A **poor** answer.')
  await chat.press('Retry reply')
  await chat.sees('A better one.')
  assert.doesNotMatch(await chat.log.innerText(), /poor/)
})
