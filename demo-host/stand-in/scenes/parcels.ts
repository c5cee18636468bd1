import { z } from 'zod'
import { bold, plain } from '../markdown.ts'
import { call, type Scene } from '../scene.ts'
import { orderNumberIn } from '../wording.ts'

const orderList = z.object({ orders: z.array(z.object({ id: z.string(), stage: z.string() })) })
const parcel = z.object({ code: z.string(), place: z.string(), delivery: z.string() })

export const parcelScenes: Scene[] = [
  {
    prompt: 'Track my parcel',
    hears: [/\bparcels?\b/i, /\b(track|where)/i],
    *play(words) {
      const order =
        orderNumberIn(words) ??
        (yield* call('list_orders', {}, orderList)).orders.find(({ stage }) => stage === 'Shipped')?.id
      if (!order) return 'None of your orders is on its way.'
      const { code, place, delivery } = yield* call('track_parcel', { order }, parcel, 'track parcel')
      return `Parcel ${bold(code)}, with order ${plain(order)}, is ${plain(place)}. Delivery: ${plain(delivery)}.`
    },
  },
]
