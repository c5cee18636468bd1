import { once } from 'node:events'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { serve } from '@hono/node-server'
import { serveStatic } from '@hono/node-server/serve-static'
import { Hono } from 'hono'

const tabler = ['index', 'form-elements', 'tables', 'settings', 'invoice', 'users', 'tasks', 'faq', 'pricing']
const adminLte = ['index', 'pages/forms/general', 'pages/tables/simple', 'pages/mailbox/mailbox']

/** Pages that others wrote, as their packages ship them. */
export const pages = [
  ...tabler.map((name) => `@tabler/preview/dist/${name}.html`),
  ...adminLte.map((name) => `admin-lte/${name}.html`),
]

const row = (n: number) =>
  `<tr><td><input type="checkbox" aria-label="Select order ${n}"><td><a href="/orders/${n}">Order ${n}</a>` +
  `<td>Customer ${(n * 7919) % 1000}<td>€ ${((n * 37) % 500) + 0.95}<td><button>Edit</button>`

const longTable = `<!doctype html><meta charset="utf-8"><title>Orders</title><h1>Orders</h1><table>
  <thead><tr><th><th>Order<th>Customer<th>Total<th></thead>
  ${Array.from({ length: 5_000 }, (_, index) => row(index + 1)).join('')}</table>`

export async function servePages() {
  const app = new Hono()
    .get('/long-table', (context) => context.html(longTable))
    .use(serveStatic({ root: join(import.meta.dirname, 'node_modules') }))
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 })
  await once(server, 'listening')
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]: () => server.close(),
  }
}
