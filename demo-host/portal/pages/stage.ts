import { html } from 'hono/html'
import { isUnderway, type Order } from '../../shop/orders.ts'

const tone = (order: Order) => (order.stage === 'Cancelled' ? 'cancelled' : isUnderway(order) ? 'underway' : '')

export const stageBadge = (order: Order) => html`<span class="badge ${tone(order)}">${order.stage}</span>`

const stages: Order['stage'][] = ['Confirmed', 'Being prepared', 'Shipped', 'Delivered']

export function progress(order: Order) {
  const reached = stages.indexOf(order.stage)
  return html`<ol class="progress" aria-label="Progress">
    ${stages.map((stage, index) => html`<li class="${index <= reached ? 'reached' : ''}" aria-current="${index === reached ? 'step' : 'false'}">${stage}</li>`)}
  </ol>`
}
