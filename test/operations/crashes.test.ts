/** KILLS=200 makes this the long form, and SEED picks other moments. On PostgreSQL it runs three nodes. */
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import fc from 'fast-check'
import { hasEnded } from '../../protocol/chat.ts'
import { postgresUrl } from '../support/database.ts'
import { freePort } from '../support/loopback.ts'
import { call } from '../support/provider.ts'
import { deployment } from './support.ts'

const kills = Number(process.env.KILLS ?? 8)
const seed = Number(process.env.SEED ?? 1)
const visitors = 12

/** Whole numbers below a bound, the same for the same seed. */
function dice(seed) {
  const rolls = fc.sample(fc.noBias(fc.nat()), { seed, numRuns: 10_000 })
  let next = 0
  return (bound) => rolls[next++ % rolls.length] % bound
}

/** Each message is "write N", "timer N" or "talk N". A model that is asked again answers the same. */
async function model({ request, send }) {
  const [, wish, number] = /(write|timer|talk) (\d+)$/.exec(request.heard.at(-1)) ?? []
  send('Working on it. ')
  await sleep(40)
  if (request.messages.at(-1).role === 'tool') return 'Finished.'
  if (wish === 'write') return call('change', { hour: Number(number) })
  return wish === 'timer' ? call('schedule_next_message', { title: `timer ${number}`, delay_seconds: 0.4 }) : 'Said.'
}

/** A visitor who polls, and sends each command until it is answered, to any node, over connections that drop. */
function persistent(urls, index) {
  const roll = dice(seed * 1_000 + index)
  const token = `visitor-${index}`.padEnd(32, '-')
  const chat = `chat-${index}`.padEnd(8, '-')
  let commands = 0

  async function request(path, body = undefined) {
    for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(25)) {
      const signal = AbortSignal.timeout(roll(8) === 0 ? roll(12) : 5_000)
      const options = {
        method: body ? 'POST' : 'GET',
        headers: { authorization: `Bearer ${token}` },
        body: JSON.stringify(body),
        signal,
      }
      const answer = await fetch(`${urls[roll(urls.length)]}/api/portals/shop/chats${path}`, options)
        .then((response) => response.json())
        .catch(() => {})
      if (answer && answer.error?.code !== 'internal') return answer
    }
    throw new Error(`No answer to ${path} in a minute`)
  }

  async function command(fields) {
    const { error } = await request(`/${chat}/commands`, {
      id: `command-${++commands}`,
      tab: 'the-only-tab',
      ...fields,
    })
    assert.equal(error, undefined)
  }

  async function wholeChat() {
    let { entries, hasOlder } = await request('', { id: chat })
    while (hasOlder) {
      const older = await request(`/${chat}/entries?before=${entries[0].id}`)
      entries = [...older.entries, ...entries]
      hasOlder = older.hasOlder
    }
    return entries
  }

  return { roll, command, wholeChat, look: () => request('', { id: chat }) }
}

test(`through ${kills} kills, nothing is lost, repeated or stuck`, async (t) => {
  const { provider, api, start } = await deployment(t)
  provider.otherwise = (turn) => {
    provider.requests.length = 0
    return model(turn)
  }
  api.answer = () => sleep(80, 'changed')
  const ports = await Promise.all(Array.from({ length: postgresUrl ? 3 : 1 }, freePort))
  const nodes = await Promise.all(ports.map((port) => start({ port })))
  const urls = nodes.map(({ url }) => url)
  const approved = new Set()
  let [serial, isCalm] = [0, false]

  async function chatAlong(index) {
    const visitor = persistent(urls, index)
    const accepted = []
    for (let since = Date.now(); ; await sleep(30)) {
      const { head, entries } = await visitor.look()
      assert.ok(['idle', 'working', 'waiting'].includes(head.activity.status), JSON.stringify(head.activity))
      assert.ok(Date.now() - since < 120_000, `Stuck: ${JSON.stringify({ head, entries: entries.slice(-4) })}`)
      const card = entries.find(({ state }) => state === 'asking')
      if (card) {
        const type = visitor.roll(4) === 0 ? 'decline' : 'approve'
        if (type === 'approve') approved.add(card.input.hour)
        await visitor.command({ type, call: card.id })
      }
      if (head.activity.status !== 'idle' || head.timers.length > 0) continue
      if (isCalm) return { accepted, entries: await visitor.wholeChat() }
      const text = `${['write', 'write', 'timer', 'talk'][visitor.roll(4)]} ${++serial}`
      await visitor.command({ type: 'send', text })
      accepted.push(text)
      since = Date.now()
    }
  }

  async function killAlong() {
    const roll = dice(seed)
    for (let count = 0; count < kills && !isCalm; count++) {
      await sleep(200 + roll(1_200))
      const index = roll(nodes.length)
      await nodes[index].stop('SIGKILL')
      nodes[index] = await start({ port: ports[index] })
    }
    isCalm = true
  }

  const killing = killAlong()
  const chats = await Promise.all(Array.from({ length: visitors }, (_, index) => chatAlong(index))).finally(() => {
    isCalm = true
    return killing
  })

  const ran = api.requests.map(({ body }) => body.hour)
  assert.equal(new Set(ran).size, ran.length, 'A write ran twice')
  assert.deepEqual(
    ran.filter((hour) => !approved.has(hour)),
    [],
    'A write ran without its approval',
  )

  const tally = { messages: 0, writes: ran.length, unknown: 0, timers: 0, restarted: 0 }
  for (const { accepted, entries } of chats) {
    const all = (kind) => entries.filter((entry) => entry.kind === kind)
    const asked = (wish) => accepted.filter((text) => text.startsWith(wish))
    const writes = all('call').filter(({ tool }) => tool === 'change')
    assert.deepEqual(
      all('message').map(({ text }) => text),
      accepted,
    )
    assert.deepEqual(
      all('wake').map(({ title }) => title),
      asked('timer'),
    )
    assert.deepEqual(
      writes.map(({ input }) => `write ${input.hour}`),
      asked('write'),
    )
    assert.equal(
      all('reply').filter(({ text }) => /Finished|Said/.test(text)).length,
      accepted.length + asked('timer').length,
    )
    assert.ok(all('call').every(hasEnded))
    for (const { state, input } of writes) {
      if (state !== 'unknown') assert.equal(ran.includes(input.hour), state === 'done')
      assert.equal(approved.has(input.hour), state !== 'declined')
    }
    tally.messages += accepted.length
    tally.timers += all('wake').length
    tally.unknown += writes.filter(({ state }) => state === 'unknown').length
    tally.restarted += all('reply').filter(({ state }) => state === 'stopped').length
  }
  t.diagnostic(JSON.stringify(tally))
  assert.ok(tally.writes > 0 && tally.timers > 0 && tally.restarted + tally.unknown > 0, 'The kills hit nothing')
})
