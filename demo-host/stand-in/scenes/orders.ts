import { z } from 'zod'
import { bold, list, paragraphs, plain, table } from '../markdown.ts'
import { call, type Scene, type Script, Setback } from '../scene.ts'
import type { Facts } from '../turn.ts'
import { orderNumberIn, refusesTo, slotIn, weekdayIn } from '../wording.ts'
import { ask } from './question.ts'

const common = { id: z.string(), stage: z.string(), canChange: z.boolean(), total: z.string() }
const orderList = z.object({ orders: z.array(z.object({ ...common, delivery: z.string().nullable() })) })
const oneOrder = z.object({
  ...common,
  delivery: z.object({ date: z.string(), day: z.string(), slot: z.string(), hours: z.string() }).nullable(),
  items: z.array(z.object({ name: z.string(), quantity: z.number() })),
})
type Order = z.infer<typeof oneOrder>

const changing = /\b(change|move|reschedule|shift|postpone|switch|deliver|bring|send|come|make it)\b|instead/i

export const orderScenes: Scene[] = [
  {
    prompt: 'Where is this order?',
    hears: [
      /\b(order|parcel|package|deliver\w*|arriv\w+|shipped|\d{4})\b/i,
      /\b(where|when|what|how|status|track|about|show|check|has|is|details?)\b|^(order )?#?\d+\W*$/i,
    ],
    unless: /address/i,
    *play(words, facts) {
      const order = yield* readOrder(yield* whichOrder(words, facts))
      return paragraphs(standing(order), list(items(order).map(plain)), `The total is ${plain(order.total)}.`)
    },
  },
  {
    prompt: 'List my orders',
    hears: [/\b(orders|order history|purchases)\b/i],
    unless: /\bcancel\b/i,
    play: orderTable,
  },
  {
    prompt: 'Move the delivery to Friday evening',
    hears: [changing, /deliver|order|\b(it|(mon|tues|wednes|thurs|fri|satur|sun)day|morning|afternoon|evening)\b/i],
    unless: new RegExp(`${refusesTo.source}|address|^(when|where|what)\\b`, 'i'),
    play: changeDelivery,
  },
  {
    prompt: 'Help me pick a delivery time',
    hears: [/\b(pick|choose|options?|choices?|which)\b/i, /\b(time|slot)s?\b/i],
    play: changeDelivery,
  },
  {
    prompt: 'Cancel this order',
    hears: [/\b(cancel|call off|refund)\b/i, /\b(order|it|this|\d{4})\b/i],
    unless: new RegExp(`${refusesTo.source}|workshop|appointment|booking`, 'i'),
    *play(words, facts) {
      const { id } = yield* changeableOrder(words, facts)
      const order = yield* call('cancel_order', { id }, oneOrder)
      return `${standing(order)} You get ${plain(order.total)} back.`
    },
  },
  {
    // One call a step, so that nine orders meet the agent's step limit.
    prompt: 'Go through every order, one by one',
    hears: [/\borders?\b/i, /\b(each|every order|one by one|one at a time|go through|in detail)\b/i],
    unless: /\bcancel\b/i,
    *play() {
      const rows = []
      for (const { id } of (yield* call('list_orders', {}, orderList)).orders) {
        const order = yield* readOrder(id)
        rows.push(`${bold(order.id)}, ${plain(order.stage.toLowerCase())}: ${plain(items(order).join(', '))}`)
      }
      return paragraphs(`I opened all ${rows.length} orders:`, list(rows))
    },
  },
]

export const readOrder = (id: string) => call('get_order', { id }, oneOrder)

export function* orderTable(): Script {
  const { orders } = yield* call('list_orders', {}, orderList)
  const rows = orders.map(({ id, stage, total }) => [id, stage, total])
  return paragraphs(`You have ${orders.length} orders:`, table(['Order', 'Status', 'Total'], rows))
}

export function standing({ id, stage, delivery }: Order) {
  const state = `Order ${plain(id)} is ${bold(stage.toLowerCase())}.`
  if (!delivery) return state
  if (stage === 'Delivered') return `${state} It came on ${plain(delivery.date)}.`
  return `${state} It arrives on ${bold(`${delivery.date}, ${delivery.hours}`)}.`
}

const items = (order: Order) => order.items.map(({ name, quantity }) => `${quantity} × ${name}`)

/** The order that the visitor names, else the one on the page, else the one they choose. */
function* whichOrder(words: string, { openOrder }: Facts): Script<string> {
  const known = orderNumberIn(words) ?? openOrder
  if (known) return known
  const { orders } = yield* call('list_orders', {}, orderList)
  const choices = orders.slice(0, 3).map(({ id, stage }) => `Order ${id} (${stage.toLowerCase()})`)
  const chosen = orderNumberIn(yield* ask('Which order do you mean?', choices))
  if (!chosen) throw new Setback('I found no order number in that. Open an order, or give me its number.')
  return chosen
}

function* changeableOrder(words: string, facts: Facts): Script<Order> {
  const order = yield* readOrder(yield* whichOrder(words, facts))
  if (!order.canChange) throw new Setback(`${standing(order)} It can no longer be changed or cancelled.`)
  return order
}

function* changeDelivery(words: string, facts: Facts): Script {
  const unknownDay = /\b(today|tonight|tomorrow|week(end)?|\d+(st|nd|rd|th))\b/i
  const askForWeekday =
    'My script only knows weekdays and morning, afternoon or evening, as in “Move it to Friday evening”.'
  if (unknownDay.test(words) && !weekdayIn(words)) return askForWeekday

  const { id, delivery } = yield* changeableOrder(words, facts)
  const wish =
    weekdayIn(words) || slotIn(words)
      ? words
      : yield* ask(`What time of day suits you on ${delivery?.date}?`, ['Morning', 'Afternoon', 'Evening'])
  if (!weekdayIn(wish) && !slotIn(wish)) return `Nothing has changed. ${askForWeekday}`

  const input = { id, day: weekdayIn(wish) ?? delivery?.day, slot: slotIn(wish) ?? delivery?.slot }
  return `Done. ${standing(yield* call('change_delivery', input, oneOrder))}`
}
