import { z } from 'zod'
import { bold, list, paragraphs, plain } from '../markdown.ts'
import { call, type Scene, type Script } from '../scene.ts'
import { refusesTo, slotIn, weekdayIn } from '../wording.ts'
import { ask } from './question.ts'

const stock = z.object({ products: z.array(z.object({ name: z.string(), price: z.string(), inStock: z.number() })) })
const slot = z.object({ date: z.string(), time: z.string(), when: z.string() })

const workshop = /\b(workshop|service[ds]?|repair(s|ed)?|tune-?up|appointments?)\b/i
const filler =
  /\b(do|you|have|got|sell|any|an?|the|are|is|there|still|in|stock|available|what('s)?|how|many|much|price|of|for|check|left|please)\b/gi

export const shopScenes: Scene[] = [
  {
    prompt: 'Are brake pads in stock?',
    hears: [/\b(stock|do you (have|sell)|have you got|available|price of)\b/i],
    unless: /\b(orders?|deliver\w*)\b/i,
    *play(words) {
      const query = (words.replace(filler, '').match(/[\p{L}\d-]+/gu) ?? []).join(' ')
      const { products } = yield* call('check_stock', { query }, stock, 'check stock')
      if (products.length === 0) return `The shop sells nothing that matches “${plain(query)}”.`
      return list(
        products.map(
          ({ name, price, inStock }) =>
            `${bold(name)}, ${plain(price)}: ${inStock ? `${inStock} in stock` : 'sold out'}`,
        ),
      )
    },
  },
  {
    prompt: 'When is the workshop free?',
    hears: [workshop],
    unless: /\bcancel\b/i,
    *play(words) {
      const slots = yield* freeSlots(words)
      if (slots.length === 0) return 'The workshop has no free slot then.'
      return paragraphs('The workshop is free on:', list(slots.map(({ when }) => plain(when))))
    },
  },
  {
    prompt: 'Book a workshop slot',
    hears: [workshop, /\b(book|reserve|schedule|make)\b/i],
    unless: new RegExp(`${refusesTo.source}|\\bcancel\\b`, 'i'),
    *play(words) {
      const slots = yield* freeSlots(words)
      if (slots.length === 0) return 'The workshop has no free slot then.'
      const choices = slots.slice(0, 4).map(({ when }) => when)
      const answer = slots.length > 1 ? yield* ask('Which slot shall I book?', choices) : undefined
      const [chosen, ...others] = answer === undefined ? slots : narrow(slots, answer)
      if (!chosen || others.length > 0) return 'That is not one free slot, so I booked nothing.'

      const input = { date: chosen.date, time: chosen.time }
      const { booked } = yield* call('book_workshop_slot', input, z.object({ booked: slot }), 'book workshop slot')
      return `You are booked in on ${bold(booked.when)}. The Workshop page lists it.`
    },
  },
  {
    prompt: 'Is support open now?',
    hears: [/\b(support|opening hours|are you open|human|real person|operator)\b/i],
    play(_, { system }) {
      const fact = system.match(/^Support: *(.+)$/m)?.[1]
      if (!fact) return 'I was given no support hours.'
      // Each time in it follows its weekday, which with the clock is enough for a reader.
      return `Support is ${plain(fact.replace(/\d{4}-\d\d-\d\dT(\d\d:\d\d)[\d:+-]*\d/g, '$1'))}`
    },
  },
]

function* freeSlots(words: string): Script<z.infer<typeof slot>[]> {
  const { slots } = yield* call('list_workshop_slots', {}, z.object({ slots: z.array(slot) }), 'free workshop slots')
  return narrow(slots, words)
}

/** Keeps the slots that fit the weekday, the part of the day and the clock time that the words name. */
function narrow(slots: z.infer<typeof slot>[], words: string) {
  const [day, part, clock] = [weekdayIn(words), slotIn(words), words.match(/\d?\d:\d\d/)?.[0].padStart(5, '0')]
  return slots
    .filter(({ when }) => !day || when.startsWith(day))
    .filter(({ time }) => !part || part === (time < '12:00' ? 'morning' : 'afternoon'))
    .filter(({ time }) => !clock || time === clock)
}
