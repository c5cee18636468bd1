/** One node under load, at full size and at a tenth. An argument picks the measures whose name holds it. */
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { Mask } from '../../../server/privacy/mask.ts'
import { slices } from '../../../server/store/slices.ts'
import { openStore } from '../../../server/store/store.ts'
import { until } from '../../support/wait.ts'
import { percentile, withServer } from './rig.ts'

const times = (count) => Array.from({ length: count }, (_, index) => index)
const ms = (values, share) => `${Math.round(percentile(values, share))} ms`

async function connectMany(count, { server, connect }) {
  const visitors = []
  for (const group of slices(times(count), 20))
    visitors.push(...(await Promise.all(group.map(() => connect(server.url)))))
  return visitors
}

const idle = (count) =>
  withServer({}, async (rig) => {
    const before = rig.server.megabytes()
    const visitors = await connectMany(count, rig)
    const justConnected = rig.server.megabytes()
    // Through one heartbeat.
    await sleep(17_000)
    assert.ok(visitors.every((visitor) => visitor.isConnected()))
    return `${Math.max(justConnected, rig.server.megabytes())} MB, from ${before} MB with none`
  })

/** Each visitor writes again as soon as their five-second reply has ended, so `count` replies are always streaming. */
const streaming = (count) =>
  withServer({ deltas: 250 }, async (rig) => {
    const waits = []
    const talk = async (visitor, index) => {
      await sleep((index / count) * 5_000)
      // The first round only builds the load up.
      await visitor.say('Hello')
      for (const _ of times(3)) waits.push(await visitor.say('Tell me more'))
    }
    await Promise.all((await connectMany(count, rig)).map(talk))
    return `first word after ${ms(waits, 0.5)} at the median and ${ms(waits, 0.95)} at the 95th percentile`
  })

const burst = (count) =>
  withServer({ deltas: 50 }, async (rig) => {
    const visitors = await connectMany(count, rig)
    await Promise.all(visitors.map((visitor) => visitor.say('Hello')))
    const waits = await Promise.all(visitors.map((visitor) => visitor.say('Tell me more')))
    return `first word after ${ms(waits, 0.5)} at the median and ${ms(waits, 0.95)} at the 95th percentile`
  })

/** Each timer is in a chat of its own, and 200 of them fall due over four seconds. A title says when its timer is due. */
async function timers(count) {
  const lateness = []
  const onRequest = (body) => lateness.push(Date.now() - Number(/due (\d+)/.exec(body)[1]))
  return withServer({ onRequest }, async ({ server, start, connect, folder, env }) => {
    await connect(server.url)
    await server.stop()
    const { db } = await openStore(join(folder, '.pagehand'), env)
    const model = await db.selectFrom('chats').selectAll().executeTakeFirstOrThrow()
    const chatDue = (id, dueAt) => {
      const timers = [{ id: 't', title: `due ${dueAt}`, dueAt, mutes: false, origins: [] }]
      return { ...model, id, due_at: dueAt, state: JSON.stringify({ ...JSON.parse(model.state), timers }) }
    }
    const add = (rows) => db.insertInto('chats').values(rows).execute()
    for (const group of slices(times(count - 200)))
      await add(group.map((index) => chatDue(`later-${index}`, Date.now() + 3_600_000 + index)))
    await add(times(200).map((index) => chatDue(`soon-${index}`, Date.now() + 5_000 + index * 20)))
    await db.destroy()

    await start()
    await until(() => lateness.length === 200, undefined, 60_000)
    return `the model is asked ${ms(lateness, 0.5)} late at the median and ${ms(lateness, 1)} at worst`
  })
}

/** Each shape is almost a match at every place, which is what makes a careless pattern slow. */
function masking(length) {
  const costs = ['山', '山@', '山@山.', 'a', 'a.', '4111,', '1 ', '12 ', '1.', '\\'].map((piece) => {
    const began = performance.now()
    new Mask('salt').hide(`@ ${piece.repeat(length / piece.length)}`)
    return performance.now() - began
  })
  assert.ok(Math.max(...costs) < length / 100, `Masking took ${ms(costs, 1)}`)
  return `${ms(costs, 1)} for the worst of ten shapes`
}

const measures = [
  ['idle chats', idle, 5_000],
  ['replies streaming', streaming, 200],
  ['messages in one burst', burst, 200],
  ['timers pending', timers, 100_000],
  ['characters masked', masking, 200_000],
]

for (const [name, measure, size] of measures.filter(([name]) => name.includes(process.argv[2] ?? ''))) {
  for (const count of [size / 10, size])
    console.log(`${count.toLocaleString('en').padStart(7)} ${name}: ${await measure(count)}`)
}
