import assert from 'node:assert/strict'
import { test } from 'node:test'
import { call, heldTurn } from '../support/provider.ts'
import { until } from '../support/wait.ts'
import { startSite } from './support.ts'

async function openChat(t, settings = {}) {
  const scene = await startSite(t, settings)
  const tab = await scene.openTab()
  await tab.chat.open()
  return { ...scene, ...tab }
}

test('a reply goes on through a reload and a page change, with the draft kept, and Stop works', async (t) => {
  const { provider, page, chat, site } = await openChat(t)
  const turn = heldTurn('**One** two ')
  provider.play(turn)
  await chat.say('Count')
  await chat.sees('One two')
  await chat.message.pressSequentially('A draft', { delay: 20 })

  await page.reload()
  turn.send('three ')
  await chat.sees('One two three')
  await page.goto(`${site}/elsewhere`)
  turn.send('four ')
  await chat.sees(/^One two three four\s*$/)
  assert.equal(await chat.message.inputValue(), 'A draft')

  await chat.press('Stop')
  await until(() => turn.closed)
  assert.equal(provider.requests.length, 1)
})

test("a provider's error gives a plain message and Retry", async (t) => {
  const { provider, chat } = await openChat(t)
  provider.play(({ response }) => response.writeHead(401).end('{"error":{"message":"Secret detail"}}'), 'Here I am.')
  await chat.say('Hello?')
  await chat.button('Retry').waitFor()
  assert.doesNotMatch(await chat.frame.locator('body').innerText(), /Secret detail|401/)
  await chat.press('Retry')
  await chat.sees('Here I am.')
  assert.equal(provider.last().heard.length, 1)
})

test('a message written while offline is sent once', async (t) => {
  const { provider, chat, context } = await openChat(t)
  await chat.say('First')
  await chat.sees('Done.')
  provider.play('Got it.')
  await context.setOffline(true)
  await chat.say('Second')
  await chat.sees('Second')
  await context.setOffline(false)
  await chat.sees('Got it.')
  assert.deepEqual([provider.requests.length, await chat.log.getByText('Second').count()], [2, 1])
})

test('eight tabs on HTTP/1.1 all follow the chat, and an approval in one runs the tool once', async (t) => {
  const { provider, api, chat, openTab } = await openChat(t, { agent: { tools: [{ source: 'shop', startOn: true }] } })
  const chats = [chat]
  while (chats.length < 8) chats.push(await (await openTab()).chat.open())
  provider.play(call('erase'), 'It is erased.')
  await chats[7].say('Erase it')
  for (const each of chats) await each.button('Approve').waitFor()
  await chats[0].press('Approve')
  for (const each of chats) await each.sees('It is erased.')
  assert.deepEqual(api.ran(), ['erase'])
})

test('a timer that fires while the chat is closed shows a badge, also on a later page', async (t) => {
  const { provider, page, chat, site } = await openChat(t)
  provider.play(call('schedule_next_message', { title: 'Tea', delay_seconds: 2 }), 'I will.', 'Your tea is ready.')
  await chat.say('Remind me')
  await chat.sees('I will.')
  await chat.close()
  await page.goto(`${site}/elsewhere`)
  await page.locator('pagehand-chat').getByText('1').waitFor()
  await chat.open()
  await chat.sees('Your tea is ready.')
})

test('the step limit is a pause, and Continue goes on', async (t) => {
  const { provider, chat } = await openChat(t, { agent: { stepLimit: 1 } })
  provider.play(call('get_current_time'), 'Finished.')
  await chat.say('Work')
  await chat.press('Continue')
  await chat.sees('Finished.')
})

test('choices in the tools panel apply from the first message, and are kept', async (t) => {
  const { provider, api, page, chat } = await openChat(t, { agent: { tools: [{ source: 'shop' }] } })
  await chat.press('Tools')
  await chat.frame.getByRole('radio', { name: 'Auto' }).check()
  await chat.frame.getByRole('checkbox', { name: /^Change/ }).check()
  await page.keyboard.press('Escape')
  provider.play([call('change'), call('erase')], 'One of two.')
  await chat.say('Both')
  await chat.sees('One of two.')
  await chat.sees('Not run')
  assert.deepEqual(api.ran(), ['change'])

  await page.reload()
  await chat.press('Tools')
  assert.ok(await chat.frame.getByRole('radio', { name: 'Auto' }).isChecked())
})

test('under a strict policy the chat works, breaks no rule, and speaks to nobody else', async (t) => {
  const headers = (server) => ({
    'content-security-policy': `default-src 'none'; script-src 'self' ${server}; frame-src ${server}; style-src 'self'; require-trusted-types-for 'script'`,
    'cross-origin-embedder-policy': 'require-corp',
    'cross-origin-opener-policy': 'same-origin',
    'referrer-policy': 'no-referrer',
  })
  const { provider, context, openTab, site, server } = await startSite(t, { headers })
  const origins = new Set()
  context.on('request', (request) => origins.add(new URL(request.url()).origin))
  const { chat, logged } = await openTab()
  provider.play('![A tracker](http://127.0.0.1:9/pixel.png) <img src="http://127.0.0.1:9/x"> The end.')
  await (await chat.open()).say('Hi')
  await chat.sees('The end.')
  assert.deepEqual([logged, origins], [[], new Set([site, server])])
})

const mistakes = {
  'an origin that is not allowed': [{ portal: { origins: ['https://shop.test'] } }, /Add it to portals\.shop\.origins/],
  'an unknown portal': [{ key: 'shopp' }, /no portal "shopp"\. Set data-portal/],
  'a page tool under Server Only': [
    {
      portal: { execution: 'server' },
      setUp: (pagehand) => pagehand.registerTool({ name: 'a', description: 'A', execute() {} }),
    },
    /Set portals\.shop\.execution to hybrid or local/,
  ],
}

for (const [name, [settings, advice]] of Object.entries(mistakes)) {
  test(`${name} tells the developer which setting to change`, async (t) => {
    const { page, logged } = await (await startSite(t, settings)).openTab()
    await page.getByRole('button', { name: 'Open chat' }).click()
    await until(
      () => logged.some((line) => advice.test(line)),
      () => logged.join('\n'),
    )
  })
}
