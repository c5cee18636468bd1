import assert from 'node:assert/strict'
import { once } from 'node:events'
import { get } from 'node:http'
import { test } from 'node:test'
import { startPagehand } from '../support/server.ts'

test('nothing piles up for a tab that does not read, and it misses nothing', async (t) => {
  const { url, visit } = await startPagehand(t)
  const tab = await visit()
  tab.leave()
  const path = `${url}/api/portals/shop/chats/${tab.chat.id}/events?after=0&tab=${tab.id}`
  const [stream] = await once(get(path, { headers: { authorization: `Bearer ${tab.token}` } }), 'response')
  t.after(() => stream.destroy())

  // From here on each change is an event of 150 kB: 60 MB in all, if each were queued.
  await tab.do('tick', {
    group: 'shop',
    tools: Array.from({ length: 1_200 }, (_, index) => `${index}`.padEnd(120, 'x')),
    on: true,
  })
  for (let count = 0; count < 400; count++)
    await tab.json(`/${tab.chat.id}/commands`, {
      id: `command-${count}`,
      tab: tab.id,
      type: 'choose',
      mode: count % 2 ? 'ask' : 'auto',
    })

  let received = ''
  for await (const piece of stream) {
    received += piece
    if (received.slice(-piece.length - 20).includes('"seq":401,')) break
  }
  assert.ok(received.length < 20_000_000, `${received.length} bytes were held for it`)
})
