import assert from 'node:assert/strict'
import { test } from 'node:test'
import { listen } from '../../support/loopback.ts'
import { call } from '../../support/provider.ts'
import { startPagehand } from '../../support/server.ts'

/** What the model hears of one call to an API that answers with `handle`. */
async function resultOf(t, handle, tool, { input = {}, agent = {}, env = {} } = {}) {
  const base = await listen(t, handle)
  const shop = {
    type: 'api',
    access: 'anyone',
    tools: { act: { description: 'Acts', ...tool, url: base + (tool.url ?? '/') } },
  }
  const { provider, visit } = await startPagehand(t, { sources: { shop }, portal: { mode: 'auto' }, agent, env })
  provider.play(call('act', input))
  await (await visit()).say('Go')
  return provider.last().results[0]
}

const echo = (request, response) => response.end(JSON.stringify({ url: request.url, ...request.headers }))

test('what a variable gave is never echoed, whatever its name or look, but a plain setting is', async (t) => {
  const env = { A: 'no/digits/in/this', B: 'onlylettersinthisone', STAGE: 'production' }
  const tool = { url: `/?appid=\${A}`, headers: { 'X-Tenant': `\${B}`, 'X-Stage': `\${STAGE}` } }
  assert.partialDeepStrictEqual(await resultOf(t, echo, tool, { env }), {
    url: '/?appid=[redacted]',
    'x-tenant': '[redacted]',
    'x-stage': 'production',
  })
})

test('an argument cannot add a part to its header', async (t) => {
  const tool = { headers: { Cookie: 'lang={{lang}}; customer=7' }, parameters: { lang: {} } }
  assert.equal((await resultOf(t, echo, tool, { input: { lang: 'en; customer=8' } })).status, 'not-run')
})

test("a change is unknown when a gateway gives up, and when it is a change only by the agent's word", async (t) => {
  const givesUp = (_, response) => response.writeHead(524).end()
  assert.equal((await resultOf(t, givesUp, { method: 'POST', class: 'write' })).status, 'unknown')
  const drops = (_, response) => response.destroy()
  assert.equal((await resultOf(t, drops, {}, { agent: { classes: { act: 'write' } } })).status, 'unknown')
})
