import { randomUUID } from 'node:crypto'
import { Hono } from 'hono'
import { bearerAuth } from 'hono/bearer-auth'
import { getCookie, setCookie } from 'hono/cookie'
import { SignJWT } from 'jose'
import { findOrder } from '../shop/orders.ts'
import { trackParcel } from '../shop/parcels.ts'
import { Refusal } from '../shop/refusal.ts'
import type { Store } from '../shop/store.ts'

/** What the shop shares with its Pagehand server, and with no browser. */
export interface Secrets {
  identity: string
  parcelToken: string
}

/** Both ends of acting as the customer: the token that says who they are, and an API that is told so. */
export function signedIn(store: Store, secrets: Secrets) {
  return new Hono()
    .get('/chat-token', async (c) => {
      // A real portal takes this from its session. Here each browser is signed in as a customer of its own.
      const customer = getCookie(c, 'customer') || randomUUID()
      setCookie(c, 'customer', customer, { httpOnly: true, sameSite: 'Lax', maxAge: 365 * 86_400 })
      const token = new SignJWT().setProtectedHeader({ alg: 'HS256' }).setSubject(customer).setExpirationTime('15m')
      return c.text(await token.sign(Buffer.from(secrets.identity)), 200, { 'cache-control': 'no-store' })
    })
    .get('/carrier/customers/:customer/parcels/:order', bearerAuth({ token: secrets.parcelToken }), (c) => {
      try {
        return c.json({
          customer: c.req.param('customer'),
          parcel: trackParcel(findOrder(store.read().orders, c.req.param('order'))),
        })
      } catch (error) {
        if (error instanceof Refusal) return c.json({ error: error.message }, error.status)
        throw error
      }
    })
}
