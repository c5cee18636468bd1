import { html } from 'hono/html'
import { type Address, countries } from '../../shop/address.ts'
import { comingWeek, type Day, fullDate, nearDate, weekdayOf } from '../../shop/calendar.ts'
import { euros, products } from '../../shop/catalogue.ts'
import { canChange, type Order, slots, totalOf } from '../../shop/orders.ts'
import { picture } from './drawings.ts'
import type { Page } from './layout.ts'
import { progress, stageBadge } from './stage.ts'

export const orderPage = (order: Order, address: Address, today: Day): Page => ({
  title: `Order ${order.id}`,
  section: '/orders',
  order: order.id,
  content: html`
    <div class="heading"><h1>Order ${order.id}</h1><span id="stage" data-live>${stageBadge(order)}</span></div>
    <p class="lead">Placed on ${fullDate(order.placed)} · <a href="/orders">All orders</a></p>
    <section class="card" id="delivery" aria-label="Delivery" data-live>
      ${order.stage === 'Cancelled' ? cancelled(order) : delivery(order, address)}
      ${canChange(order) && changes(order, today)}
    </section>
    <h2>In this order</h2>
    <ul class="card rows">
      ${order.lines.map(line)}
      <li class="total"><div>Total, with VAT and delivery</div><div class="amount">${totalOf(order)}</div></li>
    </ul>`,
})

const cancelled = (order: Order) => html`<div class="padded">
  <p class="label">Cancelled</p>
  <p class="headline">Nothing will be delivered</p>
  <p class="quiet">${totalOf(order)} goes back to the account that you paid from.</p>
</div>`

const delivery = (order: Order, address: Address) => html`<div class="padded">
  <p class="label">${order.stage === 'Delivered' ? 'Delivered' : 'Arrives'}</p>
  <p class="headline">${nearDate(order.delivery)}, <span class="hours">${slots[order.slot]}</span></p>
  <p class="quiet">${address.name}, ${address.street}, ${address.postcode} ${address.city}, ${countries[address.country].name}</p>
  ${progress(order)}
</div>`

const changes = (order: Order, today: Day) => html`
  <details>
    <summary>Change the delivery</summary>
    <form class="fields" method="post" action="/orders/${order.id}/delivery">
      <div class="half">
        <label for="day">Day</label>
        <select id="day" name="day">
          ${comingWeek(today).map((date) => html`<option value="${weekdayOf(date)}" ${date === order.delivery ? 'selected' : ''}>${nearDate(date)}</option>`)}
        </select>
      </div>
      <div class="half">
        <label for="slot">Time</label>
        <select id="slot" name="slot">
          ${Object.entries(slots).map(([slot, hours]) => html`<option value="${slot}" ${slot === order.slot ? 'selected' : ''}>${hours}</option>`)}
        </select>
      </div>
      <div><button class="button">Save delivery</button></div>
    </form>
  </details>
  <details>
    <summary>Cancel the order</summary>
    <form class="fields" method="post" action="/orders/${order.id}/cancel">
      <p class="quiet">We refund ${totalOf(order)}. This cannot be undone.</p>
      <div><button class="button danger">Cancel and refund</button></div>
    </form>
  </details>`

function line({ product, quantity }: Order['lines'][number]) {
  const { name, detail, cents } = products[product]
  return html`<li>
    ${picture(product)}
    <div><strong>${quantity > 1 && `${quantity} × `}${name}</strong><p>${detail}</p></div>
    <div class="amount">${euros(cents * quantity)}</div>
  </li>`
}
