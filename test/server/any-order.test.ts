import assert from 'node:assert/strict'
import { randomUUID } from 'node:crypto'
import { test } from 'node:test'
import fc from 'fast-check'
import { hasEnded } from '../../protocol/chat.ts'
import { call } from '../support/provider.ts'
import { startPagehand } from '../support/server.ts'
import { pageTool } from '../support/visitor.ts'

// The design's table, written again here so that the test does not lean on the code that it checks.
const classes = {
  look: 'read',
  change: 'write',
  erase: 'destructive',
  poke: 'unclassified',
  see: 'read',
  edit: 'write',
  drop: 'destructive',
}
const onPage = ['see', 'edit', 'drop']
const url = 'https://shop.test/orders/1'

function verdict(tool, { mode, execution, ticks, allowed }) {
  const group = ticks[onPage.includes(tool) ? '@page' : 'shop']
  if (tool === 'poke' || mode === 'off' || (group?.tools[tool] ?? group?.all) === false) return 'no'
  if (execution === (onPage.includes(tool) ? 'server' : 'local')) return 'no'
  if (classes[tool] === 'read') return 'runs'
  if (mode === 'read-only') return 'no'
  return classes[tool] === 'write' && (mode === 'auto' || allowed.includes(tool)) ? 'runs' : 'asks'
}

const anyTool = fc.constantFrom(...Object.keys(classes))
const moves = (type, fields = {}, weight = 1) => ({
  weight,
  arbitrary: fc.record({ type: fc.constant(type), pick: fc.nat(), ...fields }),
})
const anyMove = fc.oneof(
  moves(
    'send',
    { steps: fc.array(fc.array(anyTool, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 3 }) },
    4,
  ),
  moves('approve', { allow: fc.boolean() }, 5),
  moves('claim', {}, 5),
  moves('result', {}, 3),
  moves('decline'),
  moves('stop'),
  moves('resume'),
  moves('repeat'),
  moves('choose', { mode: fc.constantFrom('off', 'read-only', 'ask', 'auto', 'ask', 'auto') }, 2),
  moves('choose', { execution: fc.constantFrom('server', 'local', 'hybrid', 'hybrid') }),
  moves('tick', { tool: anyTool, on: fc.boolean() }),
  moves('disallow', { tool: anyTool }),
)

test('no order of commands runs a call that the policy forbids, or leaves one without a result', async (t) => {
  const { provider, api, visit } = await startPagehand(t, { agent: { rules: { poke: 'never' }, stepLimit: 2 } })
  const tally = { ran: 0, approved: 0, refused: 0 }
  let serial = 0

  async function play(moves) {
    const tab = await visit()
    await tab.showPage({ tools: onPage.map((name) => pageTool(name, classes[name])) })
    let steps = []
    // Each call carries a number of its own, by which its run is recognized.
    provider.otherwise = () => steps.shift()?.map((tool) => call(tool, { hour: ++serial })) ?? 'Done.'
    const [approved, ran, sent] = [new Set(), new Set(), []]
    const atRest = () => tab.status !== 'working' || tab.calls.some((call) => !hasEnded(call))
    const serverIsDone = () => !tab.calls.some((call) => !call.page && ['ready', 'running'].includes(call.state))

    function witness(tool, hour) {
      const allows = verdict(tool, tab.chat.head.settings)
      assert.ok(
        allows === 'runs' || (allows === 'asks' && approved.has(hour)),
        `${tool} ran, and the policy says: ${allows}`,
      )
      assert.ok(!ran.has(hour), `${tool} ran twice`)
      ran.add(hour)
    }

    for (const { type, pick, steps: planned, tool, ...fields } of moves) {
      // Mostly a call that the command suits, and now and then any.
      const suited = tab.calls.filter(
        ({ state }) => state === ({ claim: 'ready', result: 'running' }[type] ?? 'asking'),
      )
      const targets = suited.length > 0 && pick % 5 ? suited : tab.calls
      const target = targets.at(pick % (targets.length || 1))
      const particulars = {
        send: { text: 'Go' },
        claim: { inspection: { status: 'ok', url, class: target?.class ?? 'read' } },
        result: { outcome: { status: 'done', result: '1' } },
        tick: { group: onPage.includes(tool) ? '@page' : 'shop', tools: [tool] },
      }[type]
      const fresh = { id: randomUUID(), type, call: target?.id ?? 1, tool, ...fields, ...particulars }
      const command = type === 'repeat' ? sent.at(pick % (sent.length || 1)) : fresh
      if (!command) continue
      steps = planned?.slice() ?? steps

      const receipt = await tab
        .do(command.type, command)
        .catch((error) => assert.match(error.code, /too-late|not-found|forbidden/))
      if (receipt && type !== 'repeat') sent.push(command)
      if (receipt && type === 'approve') approved.add(target.input.hour)
      if (receipt?.granted && type === 'claim') witness(target.tool, target.input.hour)
      await tab.until(() => atRest() && serverIsDone())
      for (const { tool, body } of api.requests.splice(0)) witness(tool, body.hour)
    }

    steps = []
    await tab.do('stop')
    await tab.say('The end')
    const { results, heard } = provider.last()
    assert.ok(tab.calls.every(hasEnded))
    assert.equal(results.length || (heard.join().match(/<call>/g) ?? []).length, tab.calls.length)
    for (const call of tab.calls.filter(({ state }) => state === 'done')) assert.ok(ran.has(call.input.hour))
    tab.leave()
    tally.ran += ran.size
    tally.approved += approved.size
    tally.refused += tab.calls.filter(({ state }) => state === 'not-run').length
  }

  await fc.assert(fc.asyncProperty(fc.array(anyMove, { minLength: 15, maxLength: 30 }), play), {
    seed: 20_270_102,
    numRuns: 70,
  })
  for (const [what, count] of Object.entries(tally)) assert.ok(count >= 25, `Only ${count} calls ${what}`)
})
