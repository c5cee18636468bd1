import assert from 'node:assert/strict'
import { test } from 'node:test'
import { call } from '../support/provider.ts'
import { until } from '../support/wait.ts'
import { startSite } from './support.ts'

/** Runs in the page. Each tool notes its runs where they outlast a page load. */
function setUp(pagehand) {
  const note = (what) => localStorage.setItem('ran', `${localStorage.getItem('ran') ?? ''}${what} `)
  const tool = (name, toolClass, execute, more = {}) =>
    pagehand.registerTool({
      name,
      description: name,
      class: toolClass,
      execute(input, context) {
        note(name)
        return execute(input, context)
      },
      ...more,
    })
  const hang = (_, { signal }) => new Promise(() => signal.addEventListener('abort', () => note('aborted')))

  tool('cancel', 'destructive', () => 'cancelled', {
    describe: () => `Cancel order ${document.body.dataset.order ?? 1}`,
  })
  tool('book', 'write', ({ time }) => ({ booked: time }), {
    describe({ time }) {
      if (time === '23:00') throw new Error('We are closed then.')
      return `Book ${time}`
    },
    inputSchema: { type: 'object', properties: { time: { type: 'string', title: 'Time', pattern: '^\\d\\d:00$' } } },
  })
  tool('slow_read', 'read', hang)
  window.unregisterSlow = tool('slow_write', 'write', hang)
  tool('route', 'read', () => {
    history.pushState(null, '', '/basket')
    setTimeout(() => tool('check_out', 'write', () => 1), 300)
  })
  tool('leave', 'write', () => {
    location.href = '/thanks'
    return 'leaving'
  })
}

async function after(t, turn, portal = {}) {
  const scene = await startSite(t, { setUp, portal })
  const tab = await scene.openTab('/orders/1')
  scene.provider.play(turn)
  await (await tab.chat.open()).say('Please')
  const ran = () => tab.page.evaluate(() => localStorage.getItem('ran')?.trim() ?? '')
  const heard = async () => (await until(() => scene.provider.requests[1])).results[0]
  return { ...scene, ...tab, ran, heard }
}

test('a card lasts through a reload, runs once, and showing it again runs nothing', async (t) => {
  const { page, chat, ran, heard } = await after(t, call('cancel'))
  await chat.sees('Cancel order 1')
  await page.reload()
  await chat.press('Approve')
  assert.equal(await heard(), 'cancelled')
  await page.reload()
  await chat.say('Thanks')
  await until(async () => (await chat.log.getByText('Done.').count()) === 2)
  assert.equal(await ran(), 'cancel')
})

test('an approval in another tab runs the tool in the tab that it was meant for', async (t) => {
  const { chat, openTab, heard, ran } = await after(t, call('cancel'))
  await chat.sees('Cancel order 1')
  const other = await openTab('/orders/2')
  await (await other.chat.open()).press('Approve')
  assert.deepEqual([await heard(), await ran()], ['cancelled', 'cancel'])
})

const moves = {
  'loads another order': [(page) => page.goto(new URL('/orders/2', page.url()).href), /no longer on the page/],
  'is routed to another order': [
    (page) => page.evaluate(() => history.pushState(null, '', '/orders/2')),
    /no longer on the page/,
  ],
  'opens another order at the same address': [
    (page) => page.evaluate(() => document.body.setAttribute('data-order', '2')),
    /page changed/,
  ],
}

for (const [name, [move, reason]] of Object.entries(moves)) {
  test(`a card is not run when the visitor ${name} and approves`, async (t) => {
    const { page, chat, ran, heard } = await after(t, call('cancel'))
    await chat.sees('Cancel order 1')
    await move(page)
    await chat.press('Approve')
    await chat.sees('Not run')
    assert.match((await heard()).reason, reason)
    assert.equal(await ran(), '')
  })
}

test('the visitor corrects an argument on the card', async (t) => {
  const { chat, heard } = await after(t, call('book', { time: '15:00' }))
  await chat.press('Edit')
  await chat.frame.getByRole('textbox', { name: 'Time' }).fill('16:00')
  await chat.press('Approve')
  assert.deepEqual(await heard(), {
    status: 'done',
    corrected_arguments: { time: '16:00' },
    result: { booked: '16:00' },
  })
})

test("a correction that the tool's describe refuses is not run", async (t) => {
  const { chat, heard, ran } = await after(t, call('book', { time: '15:00' }))
  await chat.press('Edit')
  await chat.frame.getByRole('textbox', { name: 'Time' }).fill('23:00')
  await chat.press('Approve')
  assert.match((await heard()).reason, /We are closed then/)
  assert.equal(await ran(), '')
})

for (const [tool, status] of [
  ['slow_write', 'unknown'],
  ['slow_read', 'cancelled'],
]) {
  test(`a reload during ${tool} aborts it, and the model hears ${status}`, async (t) => {
    const { page, ran, heard } = await after(t, call(tool), { mode: 'auto' })
    await until(ran)
    await page.reload()
    assert.deepEqual([(await heard()).status, await ran()], [status, `${tool} aborted`])
  })
}

test('Stop aborts a running tool', async (t) => {
  const { chat, ran } = await after(t, call('slow_write'), { mode: 'auto' })
  await until(ran)
  await chat.press('Stop')
  await until(async () => (await ran()) === 'slow_write aborted')
})

test('a tool that is unregistered while it runs is aborted, and is no success', async (t) => {
  const { page, ran, heard } = await after(t, call('slow_write'), { mode: 'auto' })
  await until(ran)
  await page.evaluate(() => window.unregisterSlow())
  assert.deepEqual([(await heard()).status, await ran()], ['unknown', 'slow_write aborted'])
})

test('a tool whose tab is closed is unknown', async (t) => {
  const { page, ran, provider } = await after(t, call('slow_write'), { mode: 'auto' })
  await until(ran)
  await page.close()
  assert.equal((await until(() => provider.requests[1], undefined, 25_000)).results[0].status, 'unknown')
})

test('the next step sees the tools that a new route registers late', async (t) => {
  const { provider, heard } = await after(t, call('route'))
  await heard()
  assert.ok(provider.last().toolNames.includes('check_out'))
  assert.match(provider.last().messages.at(-1).content, /\/basket/)
})

test('a tool that loads another page is reported from there, and the chat reopens', async (t) => {
  const { provider, chat, heard, ran } = await after(t, call('leave'), { mode: 'auto' })
  assert.deepEqual([await heard(), await ran()], ['leaving', 'leave'])
  assert.match(provider.last().messages.at(-1).content, /\/thanks/)
  await chat.sees('Done.')
})
