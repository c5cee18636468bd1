import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { Script } from 'node:vm'
import { openStore } from '../../demo-host/shop/store.ts'
import { openShop, tempFolder } from './fixtures.ts'

const address = { name: 'Demo customer', street: 'Other Quay 3', postcode: '2000', city: 'Antwerp', country: 'BE' }

test('every page embeds Pagehand under a strict policy, and names no other origin', async (t) => {
  const shop = await openShop(t)
  for (const path of ['/orders', '/orders/1042', '/orders/1015', '/workshop', '/address', '/nowhere']) {
    const response = await fetch(shop.url + path)
    const page = await response.text()
    const policy = response.headers.get('content-security-policy')
    assert.equal(response.status, path === '/nowhere' ? 404 : 200)
    assert.match(policy, /^default-src 'none'; script-src 'self' http:\/\/127\.0\.0\.1:4101;/)
    assert.doesNotMatch(policy, /unsafe/)
    assert.deepEqual(page.match(/https?:[^"]+/g), ['http://127.0.0.1:4101/bridge.js'])
    assert.doesNotMatch(page, /undefined|\[object|>\s*false|false\s*</)
  }
})

test('the example is served as JavaScript', async (t) => {
  const script = await (await openShop(t)).text('/assistant.js')
  assert.match(script, /registerTool/)
  assert.doesNotThrow(() => new Script(script.replace('export {};', '')))
})

test('the page says whether a script or a model answers', async (t) => {
  assert.match(await (await openShop(t)).text('/orders'), />Scripted</)
  const page = await (await openShop(t, { model: 'my-model' })).text('/orders')
  assert.match(page, /Answers come from my-model/)
  assert.doesNotMatch(page, /scripted/i)
})

test('a changed delivery shows on the page, survives a restart, and goes with a reset', async (t) => {
  const shop = await openShop(t)
  await shop.postJson('/api/orders/1042/delivery', { day: 'Monday', slot: 'evening' })
  const restarted = await openShop(t, { folder: shop.folder })
  assert.match(await restarted.text('/orders/1042'), /"headline">Monday 8 March, <span class="hours">17:00/)
  await restarted.postForm('/reset')
  assert.equal((await restarted.json('/api/orders/1042')).delivery.date, 'Friday 5 March')
})

test('dates hold until a delivery falls due, and then move with the calendar', async (t) => {
  const { folder } = await openShop(t)
  const deliveryAt = async (now) => (await (await openShop(t, { folder, now })).json('/api/orders/1042')).delivery.date
  assert.equal(await deliveryAt('2027-03-02T10:00:00Z'), 'Friday 5 March')
  assert.equal(await deliveryAt('2027-06-10T10:00:00Z'), 'Monday 14 June')
  assert.equal(await deliveryAt('2027-06-11T10:00:00Z'), 'Monday 14 June')
})

test('the API refuses with a reason, and changes nothing', async (t) => {
  const shop = await openShop(t)
  const before = await shop.json('/api/orders')
  for (const [path, body, status, reason] of [
    ['/orders/1038/cancel', {}, 409, /has been shipped/],
    ['/orders/7/cancel', {}, 404, /no order 7/],
    ['/orders/1042/delivery', { day: 'Someday', slot: 'evening' }, 400, /day of the week/],
    ['/orders/1042/delivery', { day: 'Monday', slot: 'constructor' }, 400, /morning/],
    ['/orders/1042/delivery', null, 400, /JSON object/],
    ['/workshop/bookings', { date: '2027-03-07', time: '09:30' }, 409, /free workshop slots/],
  ]) {
    const response = await shop.postJson(`/api${path}`, body)
    assert.equal(response.status, status)
    assert.match((await response.json()).error, reason)
  }
  assert.deepEqual(await shop.json('/api/orders'), before)
})

test('the order forms work without a script, but not from another origin', async (t) => {
  const shop = await openShop(t)
  assert.equal((await shop.postForm('/orders/1041/cancel', {}, 'http://localhost')).status, 403)
  assert.equal((await shop.postForm('/orders/1041/delivery', { day: 'Tuesday', slot: 'morning' })).status, 303)
  assert.equal((await shop.json('/api/orders/1041')).delivery.date, 'Tuesday 2 March')
  assert.equal((await shop.postForm('/orders/1041/cancel')).status, 303)
  assert.match(await shop.text('/orders/1041'), /Nothing will be delivered/)
})

test('a valid address is saved, and shown as text', async (t) => {
  const shop = await openShop(t)
  const response = await shop.postForm('/address', { ...address, name: '<b>"Demo"</b>', neighbour: 'on' })
  assert.equal(response.headers.get('location'), '/address?saved')
  assert.match(await shop.text('/address'), /name="neighbour" checked/)
  assert.match(await shop.text('/orders/1042'), /&lt;b&gt;&quot;Demo&quot;&lt;\/b&gt;, Other Quay 3, 2000 Antwerp/)
  await shop.postForm('/address', address)
  assert.doesNotMatch(await shop.text('/address'), /checked/)
})

test('an invalid address comes back with its values and every error', async (t) => {
  const shop = await openShop(t)
  const response = await shop.postForm('/address', { ...address, city: ' ', country: 'NL' })
  const page = await response.text()
  assert.equal(response.status, 422)
  assert.match(page, /value="Other Quay 3"/)
  assert.match(page, /id="city-error">Enter a town/)
  assert.match(page, /id="postcode-error">Enter a postcode like 1011 AB/)
  assert.match(await shop.text('/address'), /value="Example Quay 12"/)
  assert.equal((await shop.postForm('/address')).status, 422)
})

test('a workshop slot is booked once, and is free again when released', async (t) => {
  const shop = await openShop(t)
  const slot = { date: '2027-03-02', time: '09:30' }
  assert.equal((await shop.postJson('/api/workshop/bookings', slot)).status, 201)
  assert.equal((await shop.postForm('/workshop/book', slot)).status, 409)
  assert.match(await shop.text('/workshop'), /<strong>Tuesday 2 March at 09:30/)
  await shop.postForm('/workshop/release', slot)
  assert.equal((await shop.json('/api/workshop/slots')).slots[0].when, 'Tuesday 2 March at 09:30')
})

test('a damaged data file is named, with the remedy', (t) => {
  const folder = tempFolder(t)
  writeFileSync(join(folder, 'shop.json'), '{')
  assert.throws(() => openStore(folder), /shop\.json cannot be read\. Delete it/)
})
