import { type Context, Hono } from 'hono'
import { searchStock } from '../shop/catalogue.ts'
import { cancelOrder, changeDelivery, findOrder, presentOrder, summariseOrder } from '../shop/orders.ts'
import { Refusal } from '../shop/refusal.ts'
import type { Store } from '../shop/store.ts'
import { book, freeAppointments, presentAppointment } from '../shop/workshop.ts'

/** The shop's JSON API. The page tools call /orders from the browser; the Pagehand server calls the rest. */
export function api(store: Store) {
  return new Hono()
    .get('/orders', (c) => c.json({ orders: store.read().orders.map(summariseOrder) }))
    .get('/orders/:id', (c) => c.json(presentOrder(findOrder(store.read().orders, c.req.param('id')))))
    .post('/orders/:id/delivery', async (c) => {
      const wish = await body(c)
      const order = store.update(({ orders }, today) =>
        changeDelivery(findOrder(orders, c.req.param('id')), wish, today),
      )
      return c.json(presentOrder(order))
    })
    .post('/orders/:id/cancel', (c) =>
      c.json(presentOrder(store.update(({ orders }) => cancelOrder(findOrder(orders, c.req.param('id')))))),
    )
    .get('/stock', (c) => c.json({ products: searchStock(c.req.query('query') ?? '') }))
    .get('/workshop/slots', (c) =>
      c.json({ slots: freeAppointments(store.read().appointments, store.today()).map(presentAppointment) }),
    )
    .post('/workshop/bookings', async (c) => {
      const wish = await body(c)
      const booked = store.update(({ appointments }, today) => book(appointments, wish, today))
      return c.json({ booked: presentAppointment(booked) }, 201)
    })
    .post('/manager', async (c) => {
      console.log(`For the manager: ${JSON.stringify((await body(c)).message)}`)
      return c.body(null, 204)
    })
    .onError((error, c) => {
      if (error instanceof Refusal) return c.json({ error: error.message }, error.status)
      throw error
    })
}

async function body(c: Context): Promise<Record<string, unknown>> {
  const value = await c.req.json().catch(() => undefined)
  if (typeof value !== 'object' || value === null) throw new Refusal(400, 'Send a JSON object.')
  return value
}
