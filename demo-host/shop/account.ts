import type { Address } from './address.ts'
import { addDays, type Day, daysBetween } from './calendar.ts'
import type { Product } from './catalogue.ts'
import { isUnderway, type Order, type Slot } from './orders.ts'
import type { Appointment } from './workshop.ts'

/** All that the shop knows of its one customer. */
export interface Account {
  /** The day of the last change. */
  asOf: Day
  orders: Order[]
  address: Address
  appointments: Appointment[]
}

/** The two numbers are the days from today on which it was placed and is delivered. */
type Row = [id: string, Order['stage'], placed: number, delivery: number, Slot, Partial<Record<Product, number>>]

const rows: Row[] = [
  ['1042', 'Being prepared', -2, 4, 'morning', { bike: 1, lock: 1, lights: 1 }],
  ['1041', 'Confirmed', -3, 5, 'afternoon', { helmet: 1 }],
  ['1038', 'Shipped', -5, 2, 'afternoon', { tyre: 2, tube: 2 }],
  ['1027', 'Delivered', -24, -21, 'evening', { pannier: 2 }],
  ['1019', 'Delivered', -58, -55, 'morning', { chain: 1, rimPads: 2 }],
  ['1015', 'Cancelled', -83, -79, 'morning', { saddle: 1 }],
  ['1011', 'Delivered', -121, -118, 'afternoon', { lights: 1 }],
  ['1006', 'Delivered', -170, -166, 'evening', { tube: 3 }],
  ['1002', 'Delivered', -233, -230, 'morning', { lock: 1 }],
]

export const newAccount = (today: Day): Account => ({
  asOf: today,
  orders: rows.map(([id, stage, placed, delivery, slot, lines]) => ({
    id,
    stage,
    placed: addDays(today, placed),
    delivery: addDays(today, delivery),
    slot,
    lines: Object.entries(lines).map(([product, quantity]) => ({ product: product as Product, quantity })),
  })),
  address: {
    name: 'Demo customer',
    street: 'Example Quay 12',
    postcode: '1011 AB',
    city: 'Amsterdam',
    country: 'NL',
    note: '',
    neighbour: false,
  },
  appointments: [],
})

/** Nothing is ever really delivered, so once a delivery falls due, every date moves along with the calendar. */
export function catchUp(account: Account, today: Day) {
  if (!account.orders.some((order) => isUnderway(order) && order.delivery <= today)) return
  const days = daysBetween(account.asOf, today)
  for (const order of account.orders) {
    order.placed = addDays(order.placed, days)
    order.delivery = addDays(order.delivery, days)
  }
  account.asOf = today
}
