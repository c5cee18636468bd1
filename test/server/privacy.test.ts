import assert from 'node:assert/strict'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { postgresUrl } from '../support/database.ts'
import { call } from '../support/provider.ts'
import { startPagehand, startShopApi } from '../support/server.ts'
import { pageTool } from '../support/visitor.ts'
import { until } from '../support/wait.ts'

const personal = [
  'ann.o-neil+shop@mail.example.co.uk',
  'zoë@example.fr',
  '+31 (0)6 1234 5678',
  '06-12345678',
  '(415) 555-0132',
  '０９０－１２３４－５６７８',
  '٠٥٠١٢٣٤٥٦٧',
  '4111 1111 1111 1111',
  '378282246310005',
  'NL91 ABNA 0417 1643 00',
  'de89370400440532013000',
  'FR14 2004 1010 0505 0001 3M02 606',
  'NL91\u00a0ABNA\u00a00417\u00a01643\u00a000',
  '4111\u20091111\u20091111\u20091111',
  'иван@почта.рф',
  'zoe\u0308@example.fr',
  '0171 - 1234567',
  '030 / 123 456 78',
  '+1 (415) - 555 0132',
  '70123-98765',
  '06%2012%2034%2056%2078',
]
const ordinary =
  'Order 1042 of 2027-03-02T14:30:00+01:00 (02.03.2027) costs 12999.95, in 2026-2027, at 52.370216 north. ' +
  'Open 09.00-17.00 from 2027/03/02, for 10000 - 25000: 2 12.50 25.00, 1234.56789, react@18.2.0, ' +
  '550e8400-e29b-41d4-a716-446655440000 and 507191810c19729de8601234.'
const placeholders = /\[(?:email|phone|card|bank|number)-[a-z]{6}\]/g

async function masked(t, personalData = 'pass', settings = {}) {
  const api = await startShopApi(t)
  api.source.tools.look.parameters = { who: {} }
  const pagehand = await startPagehand(t, { sources: { shop: { ...api.source, personalData } }, ...settings })
  const tab = await pagehand.visit()
  await tab.do('choose', { masks: true })
  return { ...pagehand, api, tab }
}

test('the model sees one placeholder for each value, and the visitor sees the value, however the reply is split', async (t) => {
  const { tab, provider } = await masked(t)
  const message = `${personal.join(' and ')}. ${ordinary}`
  provider.play(({ request }) => [...request.heard[0].split('\n').at(-1), '['])
  await tab.say(message)
  assert.equal(
    provider.last().heard[0].split('\n').at(-1).replace(placeholders, '#'),
    `${personal.map(() => '#').join(' and ')}. ${ordinary}`,
  )
  assert.deepEqual(tab.replies, [`${message}[`])
})

test('a masked value reaches neither the model nor a masking source, wherever it came from', async (t) => {
  const { tab, provider, api } = await masked(t, 'mask', { agent: { memory: true } })
  const [email] = personal
  const tools = [
    pageTool('write_to', 'read', {
      description: `Writes to ${email}`,
      inputSchema: { properties: { to: { enum: [email] } } },
    }),
  ]
  await tab.showPage({
    url: `https://shop.test/?to=${email.replace('@', '%40')}`,
    title: `Ann <${email}>`,
    context: { phone: 31_612_345_678 },
    tools,
  })
  await tab.request(`/${tab.chat.id}/files?id=the-file&name=${encodeURIComponent(email)}.txt`, `Mail:\n${email}`)
  api.answer = () => ({ note: `Reach me:\n${email}` })
  provider.play(({ request }) => {
    const who = request.heard[0].match(placeholders).at(-1)
    return [call('look', { who }), call('remember', { fact: `Mail is ${who}` })]
  })
  await tab.say(`I am ${email}`)
  await tab.say('And again')

  assert.deepEqual([tab.outcomes, tab.calls[0].input], [['done', 'done'], { who: email }])
  assert.match(api.requests[0].body.who, placeholders)
  assert.doesNotMatch(JSON.stringify([provider.requests, api.requests]), /ann\.|neil|612345678/)
})

test('a source gets the value by default, and one that stops personal data gets no call', async (t) => {
  for (const [personalData, outcome, got] of [
    ['pass', 'done', [personal[3]]],
    ['stop', 'not-run: personal-data', []],
  ]) {
    const { tab, provider, api } = await masked(t, personalData)
    provider.play(({ request }) => call('look', { who: request.heard[0].match(placeholders)[0] }))
    await tab.say(`Call ${personal[3]}`)
    assert.deepEqual([tab.outcomes, api.requests.map(({ body }) => body.who)], [[outcome], got])
  }
})

test('masking that is switched on late hides the history too', async (t) => {
  const { visit, provider } = await startPagehand(t)
  const tab = await visit()
  provider.play(`Noted: ${personal[0]}`)
  await tab.say(personal[0])
  await tab.do('choose', { masks: true })
  await tab.say('Hide it')
  assert.doesNotMatch(provider.last().text, /neil/)
})

test('neighbours are masked apart, and emphasis or an escape hides none', async (t) => {
  const { tab, provider } = await masked(t)
  await tab.say('1) 0612345678 0687654321, 020 1234567 123ann@x.nl, _bo@x.nl_ _0611111111_ ?to=%2B31612345678')
  assert.equal(provider.last().heard[0].split('\n').at(-1).replace(placeholders, '#'), '1) # #, # #, _#_ _#_ ?to=%2B#')
})

test('a result that is cut within a value leaves no half of it', async (t) => {
  const { tab, provider, api } = await masked(t)
  for (const padding of ['', 'x'.repeat(20)]) {
    api.answer = () => ({ note: padding + ' secret.name.of.ann@a-long-example-domain.nl'.repeat(600) })
    provider.play(call('look'))
    await tab.say('Look')
  }
  assert.match(provider.last().text, /\[cut: /)
  assert.doesNotMatch(provider.last().text, /secret/)
})

test('a placeholder becomes a number again where the tool takes one', async (t) => {
  const api = await startShopApi(t)
  api.source.tools.look.parameters = { id: { type: 'integer' }, who: {} }
  const { visit, provider } = await startPagehand(t, {
    sources: { shop: api.source },
    portal: { maskPersonalData: true },
  })
  provider.play(({ request }) => {
    const [id] = request.heard[0].match(placeholders)
    return call('look', { id, who: id })
  })
  await (await visit()).say('Order 123456789')
  assert.deepEqual(api.requests[0]?.body, { id: 123456789, who: '123456789' })
})

test("a page tool's numbers to choose from are masked, and the page gets a number", async (t) => {
  const { tab, provider } = await masked(t)
  const properties = {
    phone: { type: 'integer', enum: [31_612_345_678, 112], default: 31_612_345_678 },
    other: { $ref: '#/$defs/phone' },
    own: { const: 31_612_345_678 },
    count: { type: 'integer', maximum: 2_147_483_647 },
  }
  const inputSchema = { properties, $defs: { phone: properties.phone } }
  await tab.showPage({ tools: [pageTool('ring', 'write', { inputSchema })] })
  const offered = (request) => request.tools.find((tool) => tool.function.name === 'ring').function.parameters
  provider.play(({ request }) => {
    const [phone, other] = offered(request).properties.phone.enum
    return call('ring', { phone, other, own: phone })
  })
  await tab.say('Ring me')
  assert.doesNotMatch(JSON.stringify(provider.requests), /612345678/)
  const { phone, count } = offered(provider.last()).properties
  assert.deepEqual([phone.type, count], ['string', properties.count])
  assert.deepEqual(tab.calls[0].input, { phone: 31_612_345_678, other: 112, own: 31_612_345_678 })
})

test('a placeholder without its brackets is swapped back too, however the reply is split', async (t) => {
  const { tab, provider, api } = await masked(t)
  const [email] = personal
  const bare = (request) => request.heard[0].match(placeholders)[0].slice(1, -1)
  provider.play(
    ({ request }) => call('look', { who: bare(request) }),
    ({ request }) => [...`E${bare(request).slice(1)}, [${bare(request)}, email-domain] or ${bare(request)}`],
  )
  await tab.say(email)
  assert.deepEqual(
    [api.requests[0].body, tab.replies],
    [{ who: email }, [`${email}, [${email}, email-domain] or ${email}`]],
  )

  await tab.do('choose', { masks: false })
  await tab.say('Again')
  assert.doesNotMatch(provider.last().text, /email-(?!domain)[a-z]{6}/i)
})

test('once masking is switched off, the model has no placeholder left to repeat', async (t) => {
  const { tab, provider } = await masked(t)
  provider.play(({ request }) => `Noted: ${request.heard[0].match(placeholders)[0]}`)
  await tab.say(personal[0])
  await tab.do('choose', { masks: false })
  await tab.say('What did you note?')
  assert.deepEqual(
    [provider.last().text.match(placeholders), provider.last().text.includes('Noted: ann')],
    [null, true],
  )
})

test('the visitor is told who gets what, and no address', async (t) => {
  const { tab } = await masked(t, 'mask', { model: { operator: 'Example Hosting' }, portal: { retentionDays: 30 } })
  assert.deepEqual(await tab.json(`/${tab.chat.id}/privacy`), {
    modelOperator: 'Example Hosting',
    services: [{ title: 'Shop', personalData: 'mask' }],
    notifiesStaff: false,
    retentionDays: 30,
    facts: [],
  })
})

test("deleting my data leaves none of it, and all of another's", async (t) => {
  const { visit, provider, folder } = await startPagehand(t, { agent: { memory: true } })
  const [tab, other] = [await visit(), await visit()]
  await tab.request(`/${tab.chat.id}/files?id=the-file&name=a.txt`, 'Unrepeatable file')
  provider.play(call('remember', { fact: 'Unrepeatable fact' }))
  await tab.say('Unrepeatable message')
  await other.say('Kept message')

  assert.ok((await tab.request('', undefined, undefined, 'DELETE')).ok)
  const again = await visit({ token: tab.token })
  assert.deepEqual([again.chat.entries, (await again.json(`/${again.chat.id}/privacy`)).facts], [[], []])
  assert.equal((await other.json('', {})).entries.length, 2)
  if (postgresUrl) return
  const stored = readdirSync(folder)
    .filter((name) => /db(-wal)?$/.test(name))
    .map((name) => readFileSync(join(folder, name), 'latin1'))
    .join()
  assert.deepEqual([stored.includes('Kept message'), stored.includes('Unrepeatable')], [true, false])
})

test('a chat is deleted after its retention time, unless a timer is pending', async (t) => {
  const { visit, provider, restart } = await startPagehand(t, { portal: { retentionDays: 7 } })
  const [idle, waiting] = [await visit(), await visit()]
  await idle.say('Hi')
  provider.play(call('schedule_next_message', { title: 'Service', delay_seconds: 30 * 86_400 }))
  await waiting.say('Remind me')
  const later = Date.now() + 8 * 86_400_000
  t.mock.method(Date, 'now', () => later)
  await restart()
  await until(async () => (await idle.json('')).length === 0)
  assert.equal((await waiting.json('')).length, 1)
})
