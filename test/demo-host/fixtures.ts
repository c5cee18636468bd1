import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { serve } from '@hono/node-server'
import { portal } from '../../demo-host/portal/app.ts'
import { openStore } from '../../demo-host/shop/store.ts'
import { standIn } from '../../demo-host/stand-in/app.ts'
import { prompts } from '../../demo-host/stand-in/scenes/index.ts'

export function tempFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), 'pagehand-demo-'))
  t.after(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

/** The portal and the stand-in on a free port. Unless told otherwise, it is Monday 1 March 2027 there. */
export async function openShop(t, { folder = tempFolder(t), now = '2027-03-01T10:00:00Z', model } = {}) {
  const store = openStore(folder, () => new Date(now))
  const app = portal({
    store,
    assistant: { model, prompts },
    pagehandPort: 4101,
    secrets: { identity: 'i'.repeat(32), parcelToken: 'parcel-token' },
  })
  app.route('/stand-in/v1', standIn({ pauseMs: 0 }))
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 })
  await once(server, 'listening')
  t.after(() => server.close().closeAllConnections())

  const url = `http://127.0.0.1:${server.address().port}`
  const post = (path, body, headers) => fetch(url + path, { method: 'POST', redirect: 'manual', body, headers })
  return {
    url,
    folder,
    text: async (path) => (await fetch(url + path)).text(),
    json: async (path) => (await fetch(url + path)).json(),
    postJson: (path, body = {}) => post(path, JSON.stringify(body), { 'content-type': 'application/json' }),
    postForm: (path, fields = {}, origin = url) => post(path, new URLSearchParams(fields), { origin }),
  }
}
