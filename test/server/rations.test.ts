import assert from 'node:assert/strict'
import { test } from 'node:test'
import { call } from '../support/provider.ts'
import { startPagehand, startShopApi } from '../support/server.ts'

async function pausedAtFourthRound(t) {
  const pagehand = await startPagehand(t)
  pagehand.provider.play(...Array.from({ length: 4 }, () => [call('look'), call('look')]))
  const tab = await pagehand.visit()
  await tab.say('Dig')
  assert.deepEqual([tab.status, pagehand.api.ran().length, tab.outcomes.slice(-2)], ['paused', 6, ['paused', 'paused']])
  return { ...pagehand, tab }
}

test('a fourth round of API calls waits for Continue', async (t) => {
  const { tab, api } = await pausedAtFourthRound(t)
  await tab.do('resume')
  await tab.rests()
  assert.deepEqual([tab.status, api.ran().length, tab.replies], ['idle', 8, ['Done.']])
})

test('a message instead of Continue cancels the waiting round', async (t) => {
  const { tab, api } = await pausedAtFourthRound(t)
  await tab.say('Enough')
  assert.deepEqual([tab.status, api.ran().length, tab.outcomes.at(-1)], ['idle', 6, 'cancelled: visitor-wrote'])
})

test("a tool's hourly limit lasts through a restart, and one visitor or address cannot use it up", async (t) => {
  const api = await startShopApi(t)
  api.source.tools.look.callsPerHour = 6
  const { provider, visit, restart } = await startPagehand(t, {
    sources: { shop: api.source },
    trustProxy: ['loopback'],
  })
  let serial = 0
  async function newVisitorGets(address = `192.0.2.${++serial}`) {
    provider.play(Array.from({ length: 5 }, () => call('look')))
    const tab = await visit({ headers: { 'x-forwarded-for': address } })
    await tab.say('Look')
    assert.equal(tab.outcomes.at(-1), 'not-run: hourly-limit')
    return tab.outcomes.filter((outcome) => outcome === 'done').length
  }
  assert.deepEqual([await newVisitorGets(), await newVisitorGets(), await newVisitorGets()], [2, 2, 2])
  await restart()
  assert.equal(await newVisitorGets(), 0)
  const nextHour = Date.now() + 3_600_001
  t.mock.method(Date, 'now', () => nextHour)
  const one = '198.51.100.1'
  assert.deepEqual([await newVisitorGets(one), await newVisitorGets(one), await newVisitorGets(one)], [2, 1, 0])
})
