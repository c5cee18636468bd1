import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setTimeout as sleep } from 'node:timers/promises'
import { exportJWK, exportSPKI, generateKeyPair, SignJWT, UnsecuredJWT } from 'jose'
import { identityHeader } from '../../protocol/http.ts'
import { identity, signedIn, tokenFor } from '../support/identity.ts'
import { listen } from '../support/loopback.ts'
import { call } from '../support/provider.ts'
import { startPagehand, startShopApi } from '../support/server.ts'

const portal = { identity }
const bearing = (jwt) => ({ headers: { [identityHeader]: jwt } })

test("an identified visitor's chat follows them across devices, and shows to nobody else", async (t) => {
  const { visit } = await startPagehand(t, { portal })
  const laptop = await visit(await signedIn('a'))
  await laptop.say('Private')
  assert.equal((await visit(await signedIn('a'))).all('message')[0].text, 'Private')

  const sameBrowser = { token: laptop.token }
  for (const other of [sameBrowser, { ...sameBrowser, ...(await signedIn('b')) }]) {
    assert.deepEqual((await visit(other)).chat.entries, [])
    await assert.rejects(visit({ ...other, id: laptop.chat.id }), { code: 'not-found' })
  }
})

test('the anonymous chat in progress goes along on signing in, and its old stream hears no more', async (t) => {
  const { visit } = await startPagehand(t, { portal })
  const anonymous = await visit()
  await anonymous.say('Before')
  const identified = await visit({ token: anonymous.token, ...(await signedIn('a')) })
  await identified.say('After')
  assert.deepEqual(
    identified.all('message').map(({ text }) => text),
    ['Before', 'After'],
  )
  assert.doesNotMatch(JSON.stringify(anonymous.events), /After/)
  assert.deepEqual((await visit({ token: anonymous.token })).chat.entries, [])
})

test('an anonymous chat of long ago stays behind', async (t) => {
  const { visit } = await startPagehand(t, { portal })
  const anonymous = await visit()
  await anonymous.say("Someone else's")
  const later = Date.now() + 31 * 60_000
  t.mock.method(Date, 'now', () => later)
  assert.deepEqual((await visit({ token: anonymous.token, ...(await signedIn('a')) })).chat.entries, [])
})

test('a stream tells nothing once its token has expired', async (t) => {
  const { visit } = await startPagehand(t, { portal })
  const expiring = await visit(await signedIn('a', { expires: '2s' }))
  await sleep(2_000)
  await (await visit(await signedIn('a'))).say('Later')
  assert.deepEqual(expiring.chat.entries, [])
})

test('a token that is forged, expired or incomplete is refused with the cause', async (t) => {
  const { visit } = await startPagehand(t, { portal: { identity: { ...identity, audience: 'chat' } } })
  const faults = [
    [await tokenFor('a', { aud: 'chat', secret: 'x'.repeat(32) }), /signature/],
    [await tokenFor('a', { aud: 'chat', expires: '-1s' }), /"exp"/],
    [await tokenFor('a', { aud: 'other' }), /"aud"/],
    [await tokenFor(undefined, { aud: 'chat' }), /"sub"/],
    [await tokenFor({}, { aud: 'chat' }), /"sub"/],
    [new UnsecuredJWT({ sub: 'a', aud: 'chat' }).setExpirationTime('1h').encode(), /portals\.shop\.identity/],
    ['undefined', /portals\.shop\.identity/],
  ]
  for (const [jwt, message] of faults) await assert.rejects(visit(bearing(jwt)), { code: 'unauthorized', message })
})

test('a signer whose clock is a little ahead is believed', async (t) => {
  const { visit } = await startPagehand(t, { portal })
  const tab = await visit(await signedIn('a', { nbf: Math.round(Date.now() / 1000) + 20 }))
  assert.equal(tab.status, 'idle')
})

test('a portal with no identity says which setting is missing', async (t) => {
  const { visit } = await startPagehand(t)
  await assert.rejects(visit(await signedIn('a')), { code: 'unauthorized', message: /Set portals\.shop\.identity/ })
})

test('a public key or a key set checks tokens too, and a public key is never taken for a secret', async (t) => {
  const { publicKey, privateKey } = await generateKeyPair('RS256')
  const pem = await exportSPKI(publicKey)
  const keys = JSON.stringify({ keys: [await exportJWK(publicKey)] })
  const jwksUrl = await listen(t, (_, response) => response.end(keys))
  const jwt = await new SignJWT({ sub: 'a' })
    .setProtectedHeader({ alg: 'RS256' })
    .setExpirationTime('1h')
    .sign(privateKey)
  for (const identity of [{ publicKey: pem }, { jwksUrl }]) {
    const { visit } = await startPagehand(t, { portal: { identity } })
    await visit(bearing(jwt))
    await assert.rejects(visit(await signedIn('a', { secret: pem })), { code: 'unauthorized' })
  }
})

test('a source for identified visitors is closed to anonymous ones, with a note', async (t) => {
  const api = await startShopApi(t)
  const { visit, provider } = await startPagehand(t, {
    portal,
    sources: { shop: { ...api.source, access: 'identified' } },
  })
  provider.play(call('look'), 'No.', call('look'))
  const [anonymous, identified] = [await visit(), await visit(await signedIn(42))]
  await anonymous.say('Look')
  assert.match(provider.last().instructions, /need the visitor to sign in/)
  await identified.say('Look')
  assert.deepEqual(
    [anonymous.outcomes, identified.outcomes, api.ran()],
    [['not-run: needs-sign-in'], ['done'], ['look']],
  )
  assert.equal((await anonymous.tools())[0].unavailable, 'needs-sign-in')
})
