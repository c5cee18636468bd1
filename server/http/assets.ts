import { serveStatic } from '@hono/node-server/serve-static'
import { Hono } from 'hono'
import { etag } from 'hono/etag'

const lifetimes = {
  // Short, so that an upgrade reaches every site soon; and stale meanwhile, so that no page waits for it.
  '/bridge.js': 'public, max-age=600, stale-while-revalidate=86400',
  '/bridge/*': 'no-cache',
  '/assets/*': 'public, max-age=31536000, immutable',
}

/** The built bridge and widget, compressed ahead of time. Any site may load them. */
export function assets(folder: string) {
  const app = new Hono()
  const files = serveStatic({ root: folder, precompressed: true })
  const shared = { 'Access-Control-Allow-Origin': '*', 'Cross-Origin-Resource-Policy': 'cross-origin' }
  for (const [path, lifetime] of Object.entries(lifetimes)) {
    app.get(
      path,
      async (context, next) => {
        await next()
        if (context.res.status >= 400) return
        const headers = { ...shared, 'Cache-Control': lifetime, Vary: 'Accept-Encoding' }
        for (const [name, value] of Object.entries(headers)) context.header(name, value)
      },
      etag(),
      files,
    )
  }
  return app
}
