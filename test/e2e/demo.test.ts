import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { root, startCli } from '../support/cli.ts'
import { freePort } from '../support/loopback.ts'
import { scratchFolder } from '../support/server.ts'
import { until } from '../support/wait.ts'
import { chatIn, openBrowser } from './support.ts'

test('in the demo: ask, track a parcel, approve, decline, and a reminder that outlives a restart', async (t) => {
  const env = { PORT: await freePort(), PAGEHAND_PORT: await freePort(), DEMO_DATA: scratchFolder() }
  async function start() {
    const demo = await startCli(t, root, [], { cli: join(root, 'demo-host/start.ts'), env })
    return { ...demo, address: (await until(() => /The demo is at (\S+)/.exec(demo.output)))[1] }
  }
  const demo = await start()
  const page = await (await openBrowser(t)).newPage()
  await page.goto(demo.address)
  const chat = await chatIn(page).open()
  const order = page.getByRole('main')

  await chat.say('Where is this order?')
  await chat.sees(/Towpath 8 city bike/)

  await chat.say('Can I return a bike?')
  await chat.sees(/within 30 days/)
  await chat.sees('Returns and refunds')

  for (const [prompt, reply] of [
    ['Remember that I ride a tandem', 'I will remember'],
    ['Put me through to a mechanic', 'agent now'],
    ['Tell the manager that the bell is too loud', 'I have told'],
    ['What do you know about me?', 'You said: I ride a tandem'],
  ]) {
    await chat.say(prompt)
    await chat.sees(reply)
  }

  await chat.say('Track my parcel')
  await chat.sees('SQ1038NL')

  await chat.say('Move the delivery to Friday evening')
  await chat.press('Approve')
  await order.getByText(/Friday .*1[78]:00/).waitFor()
  await chat.button('Stop').waitFor({ state: 'hidden' })

  const before = await order.innerText()
  await chat.say('Cancel this order')
  await chat.press('Decline')
  await chat.sees('Declined')
  await page.reload()
  assert.equal(await order.innerText(), before)

  await chat.say('Remind me in 6 seconds')
  await chat.press('Timers')
  await chat.button(/^Cancel/).waitFor()
  await page.keyboard.press('Escape')
  const mentions = () => chat.log.getByText(/Friday/).count()
  const [earlier] = await Promise.all([mentions(), demo.stop()])
  await start()
  await until(
    async () => (await mentions()) > earlier,
    () => chat.log.innerText(),
    25_000,
  )
})
