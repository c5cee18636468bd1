import { nearDate } from './calendar.ts'
import { type Order, slots } from './orders.ts'
import { Refusal } from './refusal.ts'

export function trackParcel({ id, stage, delivery, slot }: Order) {
  if (stage !== 'Shipped' && stage !== 'Delivered')
    throw new Refusal(404, `Order ${id} has not shipped, so it has no parcel.`)
  return {
    code: `SQ${id}NL`,
    place: stage === 'Shipped' ? 'at the sorting centre in Utrecht' : 'at your address',
    delivery: `${nearDate(delivery)}, ${slots[slot]}`,
  }
}
