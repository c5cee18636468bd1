import type { Context, MiddlewareHandler } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import type { z } from 'zod'
import { limits } from '../../protocol/limits.ts'
import { Refusal } from '../commands/refusal.ts'

export function limitTo(maxSize: number): MiddlewareHandler {
  const limit = bodyLimit({
    maxSize,
    onError() {
      throw new Refusal('too-large', `This request can be ${maxSize} bytes at most.`)
    },
  })
  return (context, next) => {
    const { req } = context
    // The limit copies a request whose body has no stated length, and Node cannot copy the server's stand-in for one.
    if (!req.header('Content-Length')) {
      const { url, method, headers, body, signal } = req.raw
      const init = { method, headers, body, signal, duplex: 'half' }
      req.raw = new Request(url, init)
    }
    return limit(context, next)
  }
}

export const limitBody = limitTo(limits.command)

export async function bodyOf<Output>(context: Context, schema: z.ZodType<Output>) {
  const body: unknown = await context.req.json().catch(() => {
    throw new Refusal('bad-request', 'The body is not JSON.')
  })
  if (isDeeperThan(limits.depth, body))
    throw new Refusal('too-large', `JSON can be nested ${limits.depth} levels at most.`)
  return check(schema, body)
}

export const queryOf = <Output>(context: Context, schema: z.ZodType<Output>) => check(schema, context.req.query())

export function check<Output>(schema: z.ZodType<Output>, value: unknown) {
  const { data, error } = schema.safeParse(value)
  const issue = error?.issues[0]
  if (!issue) return data as Output
  throw new Refusal(
    issue.code === 'too_big' ? 'too-large' : 'bad-request',
    `${issue.path.join('.') || 'body'}: ${issue.message}`,
  )
}

const isDeeperThan = (levels: number, value: unknown): boolean =>
  typeof value === 'object' &&
  value !== null &&
  (levels === 0 || Object.values(value).some((inner) => isDeeperThan(levels - 1, inner)))
