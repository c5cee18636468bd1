import { readFileSync } from 'node:fs'
import { Hono } from 'hono'
import { transformWithOxc } from 'vite'

const source = (name: string) => readFileSync(new URL(`../browser/${name}`, import.meta.url), 'utf8')
const styles = ['base', 'frame', 'cards', 'forms', 'phone']
const typed = (type: string) => ({ 'content-type': `${type}; charset=utf-8`, 'cache-control': 'no-cache' })

/** Read on each request, so that an edit to the example shows after a reload. */
export const assets = new Hono()
  .get('/assistant.js', async (c) => {
    const { code } = await transformWithOxc(source('assistant.ts'), 'assistant.ts')
    return c.body(code, 200, typed('text/javascript'))
  })
  .get('/style.css', (c) =>
    c.body(styles.map((name) => source(`styles/${name}.css`)).join('\n'), 200, typed('text/css')),
  )
  .get('/icon.svg', (c) => c.body(source('icon.svg'), 200, typed('image/svg+xml')))
