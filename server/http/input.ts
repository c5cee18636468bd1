import type { Context, MiddlewareHandler } from 'hono'
import { bodyLimit } from 'hono/body-limit'
import type { z } from 'zod'
import { limits } from '../../protocol/limits.ts'
import { Refusal } from '../commands/refusal.ts'

export function limitTo(maxSize: number): MiddlewareHandler {
  function refuse(): never {
    throw new Refusal('too-large', `This request can be ${maxSize} bytes at most.`)
  }
  const countingLimit = bodyLimit({ maxSize, onError: refuse })
  return (context, next) => {
    const { req } = context
    // Node holds a body to its stated length. Hono's limit would make a web stream of it, only to see that it is there.
    const length = req.header('Content-Length')
    if (length) return Number(length) > maxSize ? refuse() : next()
    // The limit copies the request, and Node cannot copy the server's stand-in for one.
    const { url, method, headers, body, signal } = req.raw
    const init = { method, headers, body, signal, duplex: 'half' }
    req.raw = new Request(url, init)
    return countingLimit(context, next)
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
