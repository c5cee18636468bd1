import { hash } from 'node:crypto'
import { once } from 'node:events'
import { globSync } from 'node:fs'
import type { AddressInfo } from 'node:net'
import { join } from 'node:path'
import { serve } from '@hono/node-server'
import { serveStatic } from '@hono/node-server/serve-static'
import { Hono } from 'hono'

const packages = join(import.meta.dirname, 'node_modules')
const tabler = ['index', 'form-elements', 'tables', 'settings', 'invoice', 'users', 'tasks', 'faq', 'pricing']
const adminLte = ['index', 'pages/forms/general', 'pages/tables/simple', 'pages/mailbox/mailbox']

/** Pages that others wrote, as their packages ship them. */
export const pages = [
  ...tabler.map((name) => `@tabler/preview/dist/${name}.html`),
  ...adminLte.map((name) => `admin-lte/${name}.html`),
]

/** The packages' other pages, on which only names are compared. A gallery of icons or flags is one control many times. */
export const morePages = globSync(['@tabler/preview/dist/*.html', 'admin-lte/pages/**/*.html'], { cwd: packages })
  .filter((path) => !pages.includes(path) && !/icons|flags|illustrations/.test(path))
  .sort()

/** Texts that cost many tokens for their length. */
const alphabets = {
  letters: [0x61, 26],
  han: [0x4e00, 20_000],
  thai: [0xe01, 46],
  amharic: [0x1200, 70],
  emoji: [0x1f600, 64],
}
export const densePages = Object.keys(alphabets).map((name) => `dense/${name}`)

function denseText(name: string) {
  const [first, count] = alphabets[name]
  const character = (index: number) =>
    String.fromCodePoint(first + (hash('sha1', `${index}`, 'buffer').readUInt32BE() % count))
  return Array.from({ length: 20_000 }, (_, index) => (index % 12 ? character(index) : ' ')).join('')
}

const row = (n: number) =>
  `<tr><td><input type="checkbox" aria-label="Select order ${n}"><td><a href="/orders/${n}">Order ${n}</a>` +
  `<td>Customer ${(n * 7919) % 1000}<td>€ ${((n * 37) % 500) + 0.95}<td><button>Edit</button>`

const longTable = `<!doctype html><meta charset="utf-8"><title>Orders</title><h1>Orders</h1><table>
  <thead><tr><th><th>Order<th>Customer<th>Total<th></thead>
  ${Array.from({ length: 5_000 }, (_, index) => row(index + 1)).join('')}</table>`

export async function servePages() {
  const app = new Hono()
    .get('/long-table', (context) => context.html(longTable))
    .get('/dense/:name', (context) => context.html(`<p>${denseText(context.req.param('name'))}`))
    .use(serveStatic({ root: packages }))
  const server = serve({ fetch: app.fetch, hostname: '127.0.0.1', port: 0 })
  await once(server, 'listening')
  return {
    origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    [Symbol.dispose]: () => server.close(),
  }
}
