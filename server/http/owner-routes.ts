import { Hono } from 'hono'
import { bearerAuth } from 'hono/bearer-auth'
import { register } from 'prom-client'
import { Refusal } from '../commands/refusal.ts'

/** For the owner alone. With no token set, they are closed to everyone. */
export function ownerRoutes(token: string | undefined) {
  const refusal = () =>
    new Refusal('unauthorized', 'Set PAGEHAND_TOKEN on the server, and send it as "Authorization: Bearer".')
  const guard = bearerAuth({ token: token || [] })
  return new Hono().get(
    '/metrics',
    (context, next) =>
      guard(context, next).catch(() => {
        throw refusal()
      }),
    async (context) => context.text(await register.metrics(), 200, { 'Content-Type': register.contentType }),
  )
}
