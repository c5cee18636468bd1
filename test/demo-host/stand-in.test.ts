import assert from 'node:assert/strict'
import { test } from 'node:test'
import { scenes } from '../../demo-host/stand-in/scenes/index.ts'
import { context, openChat } from './chat.ts'
import { openShop } from './fixtures.ts'

const names = ({ calls }) => calls.map(([name]) => name)
const delivery = (day, slot, id = '1042') => ['change_delivery', { id, day, slot }]
const reminder = (title, delay_seconds) => ['schedule_next_message', { title, delay_seconds }]

test('every offered prompt plays its own scene', async (t) => {
  const chat = await openChat(t)
  for (const scene of scenes) {
    const play = t.mock.method(scene, 'play')
    const { reply } = await chat.say(scene.prompt)
    assert.ok(play.mock.callCount() > 0, scene.prompt)
    assert.doesNotMatch(reply, /cannot read|undefined/)
  }
})

for (const [words, lastCall] of [
  ["what's in my order?", ['get_order', { id: '1042' }]],
  ['When will it arrive', ['get_order', { id: '1042' }]],
  ['status of #1038', ['get_order', { id: '1038' }]],
  ['show me all my orders', ['list_orders', {}]],
  ['Can you deliver it on sunday instead?', delivery('Sunday', 'morning')],
  ['change order 1041 to the evening', delivery('Saturday', 'evening', '1041')],
  ['move it from Friday morning to Tue afternoon', delivery('Tuesday', 'afternoon')],
  ['please cancel it', ['cancel_order', { id: '1042' }]],
  ['do you have any tires?', ['check_stock', { query: 'tires' }]],
  ['book a service on Wednesday morning', ['book_workshop_slot', { date: '2027-03-03', time: '09:30' }]],
  ['ping me in half an hour', reminder('Check order 1042', 1800)],
  ['remind me in 1200 seconds', reminder('Check order 1042', 1200)],
  ['Remind me to pump my tyres in 1 minute and 30 seconds.', reminder('Pump my tyres', 90)],
  ['set a reminder for 5s about order 1038', reminder('Check order 1038', 5)],
]) {
  test(`understands "${words}"`, async (t) => {
    assert.deepEqual((await (await openChat(t)).say(words)).calls.at(-1), lastCall)
  })
}

test('what it does not understand gets the list of prompts, and no call', async (t) => {
  const chat = await openChat(t)
  for (const words of ['Write a sonnet', "Don't cancel my order", 'Change my delivery address', 'continue']) {
    const { calls, reply } = await chat.say(words)
    assert.deepEqual(calls, [], words)
    assert.match(reply, /I am a script.*- Where is this order\?/s)
  }
})

test('answers come from the tools', async (t) => {
  const chat = await openChat(t)
  await chat.shop.postJson('/api/orders/1042/delivery', { day: 'Sunday', slot: 'afternoon' })
  assert.match((await chat.say('Where is this order?')).reply, /Sunday 7 March, 12:00–17:00.*Towpath 8/s)
  assert.match((await chat.say('List my orders')).reply, /^\| 1038 \| Shipped \| €88\.00 \|$/m)
  assert.match((await chat.say('Are brake pads in stock?')).reply, /Rim.*14 in stock\n.*Disc.*sold out$/)
  assert.match((await chat.say('Do you sell kayaks?')).reply, /nothing that matches “kayaks”/)
  const shipped = await chat.say('Cancel order 1038')
  assert.deepEqual(names(shipped), ['get_order'])
  assert.match(shipped.reply, /no longer be changed/)
})

test('a call without a result is never reported as done', async (t) => {
  const chat = await openChat(t)
  for (const [status, expected] of Object.entries({
    declined: /You declined.*nothing has changed/,
    failed: /failed\.\n\n> Out of \\\*order/,
    expired: /No answer came in time/,
    'not-run': /was not run/,
    cancelled: /was stopped/,
    unknown: /cannot tell whether/,
    novel: /cannot read its answer/,
  })) {
    chat.tools.cancel_order = () => ({ status, reason: 'Out of *order' })
    const { reply } = await chat.say('Cancel this order')
    assert.match(reply, expected)
    assert.doesNotMatch(reply, /You get/)
  }
  delete chat.tools.cancel_order
  assert.match((await chat.say('Cancel this order')).reply, /`cancel_order`.*not available/)
})

test('a correction on the card is what the reply reports', async (t) => {
  const chat = await openChat(t)
  const change = chat.tools.change_delivery
  chat.tools.change_delivery = async (input) => {
    const corrected_arguments = { ...input, day: 'Tuesday' }
    return { status: 'done', corrected_arguments, result: await change(corrected_arguments) }
  }
  assert.match(
    (await chat.say('Move the delivery to Friday evening')).reply,
    /your correction.*Tuesday 2 March, 17:00/s,
  )
})

test('a page change during a scene counts from the next message', async (t) => {
  const chat = await openChat(t)
  const read = chat.tools.get_order
  chat.tools.get_order = async (input) => `${JSON.stringify(await read(input))}\n\n${context('1041')}`
  assert.deepEqual((await chat.say('Move it to Friday evening')).calls.at(-1), delivery('Friday', 'evening'))
  assert.match((await chat.say('Where is this order?')).reply, /^Order 1041/)
})

test('it asks for what it lacks', async (t) => {
  const chat = await openChat(t, { openOrder: null })
  chat.tools.ask_visitor = ({ choices }) => ({ answer: choices[1] })
  const run = await chat.say('Help me pick a delivery time')
  assert.deepEqual(names(run), ['list_orders', 'ask_visitor', 'get_order', 'ask_visitor', 'change_delivery'])
  assert.deepEqual(run.calls.at(-1), delivery('Saturday', 'afternoon', '1041'))
})

test('tools that are off are searched for once', async (t) => {
  const chat = await openChat(t)
  const find = chat.tools.find_tools
  chat.tools.find_tools = () => ({ switched_on: [] })
  const fruitless = await chat.say('When is the workshop free?')
  assert.deepEqual(names(fruitless), ['find_tools'])
  assert.match(fruitless.reply, /not available/)

  chat.tools.find_tools = find
  const booking = await chat.say('Book a workshop slot')
  assert.deepEqual(names(booking), ['find_tools', 'list_workshop_slots', 'ask_visitor', 'book_workshop_slot'])
  assert.match(booking.reply, /Wednesday 3 March at 14:00/)
})

test('a fired reminder reads the order afresh, or says that it cannot', async (t) => {
  const chat = await openChat(t)
  assert.match((await chat.say('Remind me in 20 seconds')).reply, /00:00:20/)
  await chat.shop.postJson('/api/orders/1042/cancel')
  assert.match((await chat.run([context(null), chat.firing()])).reply, /reminder.*Order 1042 is \*\*cancelled/s)
  delete chat.tools.get_order
  assert.match((await chat.run([chat.firing()])).reply, /reminder.*not available/s)
})

test('reminders are listed, moved and cancelled', async (t) => {
  const chat = await openChat(t)
  await chat.say('Remind me in 20 seconds')
  await chat.say('Remind me in 2 minutes to oil the chain')
  await chat.say('Move my reminder to 5 minutes from now')
  assert.match((await chat.say('List my reminders')).reply, /1042\*\*, at 00:00:20\n.*chain\*\*, at 00:05:00$/)
  assert.match((await chat.say('Cancel my reminder')).reply, /cancelled \*\*Oil the chain/)
  await chat.say('delete all my timers')
  assert.equal(chat.timers.size, 0)
  assert.equal((await chat.say('List my reminders')).reply, 'You have no reminders.')
})

test('held messages are all answered when the timer fires', async (t) => {
  const chat = await openChat(t)
  const { calls } = await chat.say('Hold my messages for a minute')
  assert.deepEqual(calls[0][1], { title: 'Answer the held messages', delay_seconds: 60, mute: true })
  const { reply } = await chat.run([chat.firing(), 'Where is this order?', 'Are helmets in stock?'])
  assert.match(reply, /hold is over.*Order 1042.*11 in stock/s)
})

for (const resumption of [[], [context('1042')], ['Go on']]) {
  test(`a long job goes on from its pause after ${JSON.stringify(resumption).slice(0, 12)}`, async (t) => {
    const chat = await openChat(t)
    assert.equal((await chat.say('Go through every order, one by one', 8)).reply, undefined)
    const { calls, reply } = await chat.run(resumption)
    assert.deepEqual(
      calls.map(([, { id }]) => id),
      ['1006', '1002'],
    )
    assert.match(reply, /all 9 orders.*1042.*1002/s)
  })
}

test('support hours come from the system message', async (t) => {
  const chat = await openChat(t, {
    instructions: 'Help.\nSupport: working until Monday 2027-03-01T17:00:00+01:00.\nOther: fact.',
  })
  assert.match((await chat.say('Is support open now?')).reply, /^Support is working until Monday 17:00\.$/)
  assert.match((await (await openChat(t)).say('Is support open now?')).reply, /no support hours/)
})

test('a malformed request gets an error in the provider’s format', async (t) => {
  const response = await (await openShop(t)).postJson('/stand-in/v1/chat/completions', { messages: [] })
  assert.equal(response.status, 400)
  assert.match((await response.json()).error.message, /only streams/)
})
