import { type Context, Hono } from 'hono'
import { deleteCookie } from 'hono/cookie'
import { csrf } from 'hono/csrf'
import { HTTPException } from 'hono/http-exception'
import { z } from 'zod'
import { addressForm } from '../shop/address.ts'
import { cancelOrder, changeDelivery, findOrder } from '../shop/orders.ts'
import { Refusal } from '../shop/refusal.ts'
import type { Store } from '../shop/store.ts'
import { book, release } from '../shop/workshop.ts'
import { api } from './api.ts'
import { assets } from './assets.ts'
import { addressPage } from './pages/address.ts'
import { type Assistant, layout, type Page } from './pages/layout.ts'
import { orderPage } from './pages/order.ts'
import { ordersPage } from './pages/orders.ts'
import { problemPage } from './pages/problem.ts'
import { workshopPage } from './pages/workshop.ts'
import { type Secrets, signedIn } from './signed-in.ts'

export interface PortalOptions {
  store: Store
  assistant: Assistant
  pagehandPort: number
  secrets: Secrets
}

/** The customer portal: server-rendered pages and forms that work without any script. */
export function portal({ store, assistant, pagehandPort, secrets }: PortalOptions) {
  // By the name that the visitor used, so that the browser treats the chat's storage as the site's own.
  const pagehandOrigin = (c: Context) =>
    `http://${new URL(c.req.url).hostname === 'localhost' ? 'localhost' : '127.0.0.1'}:${pagehandPort}`

  function show(c: Context, page: Page, status: 200 | 422 | Refusal['status'] = 200) {
    const origin = pagehandOrigin(c)
    return c.html(layout(page, assistant, origin), status, {
      'content-security-policy': securityPolicy(origin),
      'cache-control': 'no-cache',
    })
  }

  return new Hono()
    .use(csrf())
    .route('/api', api(store))
    .route('/', signedIn(store, secrets))
    .route('/', assets)
    .get('/', (c) => c.redirect('/orders'))
    .get('/orders', (c) => show(c, ordersPage(store.read())))
    .get('/orders/:id', (c) => {
      const { orders, address } = store.read()
      return show(c, orderPage(findOrder(orders, c.req.param('id')), address, store.today()))
    })
    .post('/orders/:id/delivery', async (c) => {
      const wish = await c.req.parseBody()
      const order = store.update(({ orders }, today) =>
        changeDelivery(findOrder(orders, c.req.param('id')), wish, today),
      )
      return c.redirect(`/orders/${order.id}`, 303)
    })
    .post('/orders/:id/cancel', (c) => {
      const order = store.update(({ orders }) => cancelOrder(findOrder(orders, c.req.param('id'))))
      return c.redirect(`/orders/${order.id}`, 303)
    })
    .get('/address', (c) => show(c, addressPage({ values: store.read().address, saved: 'saved' in c.req.query() })))
    .post('/address', async (c) => {
      const values = await c.req.parseBody()
      const { data, error } = addressForm.safeParse(values)
      if (error) return show(c, addressPage({ values, errors: z.flattenError(error).fieldErrors }), 422)
      store.update((account) => Object.assign(account.address, data))
      return c.redirect('/address?saved', 303)
    })
    .get('/workshop', (c) => show(c, workshopPage(store.read().appointments, store.today())))
    .post('/workshop/:action{book|release}', async (c) => {
      const wish = await c.req.parseBody()
      const act = c.req.param('action') === 'book' ? book : release
      store.update(({ appointments }, today) => act(appointments, wish, today))
      return c.redirect('/workshop', 303)
    })
    .post('/reset', (c) => {
      store.reset()
      deleteCookie(c, 'customer')
      return c.redirect('/orders', 303)
    })
    .notFound((c) => show(c, problemPage('There is no page at this address.'), 404))
    .onError((error, c) => {
      if (error instanceof Refusal) return show(c, problemPage(error.message), error.status)
      if (error instanceof HTTPException) return error.getResponse()
      console.error(error)
      return c.text('The shop could not answer.', 500)
    })
}

/** Pagehand needs its origin in `script-src` and `frame-src`, and nothing else. */
const securityPolicy = (pagehand: string) =>
  [
    "default-src 'none'",
    `script-src 'self' ${pagehand}`,
    `frame-src ${pagehand}`,
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join('; ')
