import assert from 'node:assert/strict'
import { test } from 'node:test'
import { listen } from '../support/loopback.ts'
import { startSite } from './support.ts'

test("a reply's image loads from an origin that the owner allowed, and its relative link leads into the site", async (t) => {
  const images = await listen(t, (_, response) =>
    response
      .writeHead(200, { 'content-type': 'image/svg+xml' })
      .end('<svg xmlns="http://www.w3.org/2000/svg" width="7" height="7"/>'),
  )
  const { provider, openTab, site } = await startSite(t, { portal: { imageOrigins: [images] } })
  const { chat } = await openTab('/orders/1')
  provider.play(`![A bell](${images}/bell.svg) [Next order](2)`)
  await (await chat.open()).say('Show me')
  const image = chat.log.getByRole('img', { name: 'A bell' })
  assert.equal(await image.evaluate((image) => image.decode().then(() => image.naturalWidth)), 7)
  assert.equal(await chat.log.getByRole('link').getAttribute('href'), `${site}/orders/2`)
})
