import type { Context } from 'hono'

/** JSON that states its length, without which `compress` would set up a gzip stream for the shortest answer too. */
export function measuredJson(context: Context, value: unknown) {
  const text = JSON.stringify(value)
  return context.body(text, 200, { 'Content-Type': 'application/json', 'Content-Length': `${Buffer.byteLength(text)}` })
}
