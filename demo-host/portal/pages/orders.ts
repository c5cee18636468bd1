import { html } from 'hono/html'
import type { Account } from '../../shop/account.ts'
import { fullDate, nearDate } from '../../shop/calendar.ts'
import { products } from '../../shop/catalogue.ts'
import { isUnderway, type Order, slots, totalOf } from '../../shop/orders.ts'
import { picture } from './drawings.ts'
import type { Page } from './layout.ts'
import { stageBadge } from './stage.ts'

export function ordersPage({ orders }: Account): Page {
  const underway = orders.filter(isUnderway)
  const earlier = orders.filter((order) => !isUnderway(order))
  return {
    title: 'Your orders',
    section: '/orders',
    content: html`
      <h1>Your orders</h1>
      <p class="lead">Until an order ships, you can move its delivery or cancel it.</p>
      <h2>On the way</h2>
      <ul class="card rows" id="underway" data-live>
        ${underway.map(underwayRow)}
      </ul>
      <h2 id="earlier-title">Earlier</h2>
      <div class="card" id="earlier" data-live>
        <table aria-labelledby="earlier-title">
          <thead><tr><th>Order</th><th>Placed</th><th>Status</th><th class="amount">Total</th></tr></thead>
          <tbody>${earlier.map(earlierRow)}</tbody>
        </table>
      </div>`,
  }
}

function underwayRow(order: Order) {
  const [first, ...others] = order.lines
  return html`<li class="linked">
    ${first && picture(first.product)}
    <div>
      <a href="/orders/${order.id}">Order ${order.id}</a>
      <p>${first && products[first.product].name}${others.length > 0 && ` and ${others.length} more`}</p>
      <p>${nearDate(order.delivery)}, <span class="hours">${slots[order.slot]}</span></p>
    </div>
    <div class="amount">${stageBadge(order)}<p>${totalOf(order)}</p></div>
  </li>`
}

const earlierRow = (order: Order) => html`<tr>
  <td><a href="/orders/${order.id}" aria-label="Order ${order.id}">${order.id}</a></td>
  <td>${fullDate(order.placed)}</td>
  <td>${stageBadge(order)}</td>
  <td class="amount">${totalOf(order)}</td>
</tr>`
