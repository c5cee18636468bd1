import { comingWeek, type Day, nearDate, weekdayOf } from './calendar.ts'
import { euros, type Product, products } from './catalogue.ts'
import { Refusal } from './refusal.ts'

export const slots = { morning: '08:00–12:00', afternoon: '12:00–17:00', evening: '17:00–21:00' }
export type Slot = keyof typeof slots

export interface Order {
  id: string
  // Not `status`: a model could take a cancelled order for a cancelled call.
  stage: 'Confirmed' | 'Being prepared' | 'Shipped' | 'Delivered' | 'Cancelled'
  placed: Day
  delivery: Day
  slot: Slot
  lines: { product: Product; quantity: number }[]
}

export const canChange = ({ stage }: Order) => stage === 'Confirmed' || stage === 'Being prepared'
export const isUnderway = (order: Order) => canChange(order) || order.stage === 'Shipped'

export const totalOf = ({ lines }: Order) =>
  euros(lines.reduce((sum, { product, quantity }) => sum + products[product].cents * quantity, 0))

export function findOrder(orders: Order[], id: string) {
  const order = orders.find((order) => order.id === id)
  if (!order) throw new Refusal(404, `There is no order ${id}.`)
  return order
}

export function changeDelivery(order: Order, { day, slot }: Record<string, unknown>, today: Day) {
  mustBeChangeable(order)
  const delivery = comingWeek(today).find((date) => weekdayOf(date) === day)
  if (!delivery) throw new Refusal(400, 'Choose a day of the week, such as Friday.')
  if (!isSlot(slot)) throw new Refusal(400, 'Choose morning, afternoon or evening.')
  return Object.assign(order, { delivery, slot })
}

export function cancelOrder(order: Order) {
  mustBeChangeable(order)
  order.stage = 'Cancelled'
  return order
}

const isSlot = (value: unknown): value is Slot => typeof value === 'string' && Object.hasOwn(slots, value)

function mustBeChangeable(order: Order) {
  if (canChange(order)) return
  throw new Refusal(409, `Order ${order.id} has been ${order.stage.toLowerCase()}, so it can no longer be changed.`)
}

/** An order as the API gives it: in words that a model can pass on as they are. */
export const presentOrder = (order: Order) => ({
  id: order.id,
  stage: order.stage,
  canChange: canChange(order),
  placed: order.placed,
  delivery:
    order.stage === 'Cancelled'
      ? null
      : { date: nearDate(order.delivery), day: weekdayOf(order.delivery), slot: order.slot, hours: slots[order.slot] },
  items: order.lines.map(({ product, quantity }) => ({ name: products[product].name, quantity })),
  total: totalOf(order),
})

/** An order as one row of the API's list. */
export function summariseOrder(order: Order) {
  const { id, stage, canChange, delivery, total } = presentOrder(order)
  return { id, stage, canChange, delivery: delivery?.date ?? null, total }
}
