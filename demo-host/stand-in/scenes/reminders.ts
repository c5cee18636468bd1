import { z } from 'zod'
import { bold, list, paragraphs } from '../markdown.ts'
import { call, type Scene, type Script, Setback } from '../scene.ts'
import type { Facts } from '../turn.ts'
import { orderNumberIn, refusesTo, secondsIn, withoutSpans } from '../wording.ts'
import { orderTable, readOrder, standing } from './orders.ts'
import { ask } from './question.ts'

const timer = z.object({ scheduled_id: z.string(), title: z.string(), scheduled_at: z.string() })
type Timer = z.infer<typeof timer>

const holdTitle = 'Answer the held messages'
const needsDelay = 'My script needs a delay, such as “in 20 seconds” or “in 5 minutes”.'

export const reminderScenes: Scene[] = [
  {
    prompt: 'Remind me in 20 seconds',
    hears: [/\b(remind|ping|nudge|wake) me\b|\b(reminder|timer)\b|\b(check|come|get) (back|again)\b/i],
    unless: /\b(don'?t|do not|never) (remind|set)\b/i,
    *play(words, facts) {
      const delay_seconds = secondsIn(words)
      if (!delay_seconds) return needsDelay
      const set = yield* call('schedule_next_message', { title: titleFor(words, facts), delay_seconds }, timer)
      return `I will be back at ${clock(set)}: ${bold(set.title)}.`
    },
    wake: {
      title: /./,
      *play(title) {
        const reminder = `Here is your reminder: ${bold(title)}.`
        if (!/\borders?\b/i.test(title)) return reminder
        const id = orderNumberIn(title)
        try {
          return paragraphs(reminder, id ? standing(yield* readOrder(id)) : yield* orderTable())
        } catch (error) {
          // With no page open there are no page tools, and the reminder is due all the same.
          if (error instanceof Setback) return paragraphs(reminder, error.message)
          throw error
        }
      },
    },
  },
  {
    prompt: 'List my reminders',
    hears: [/\b(reminders|timers)\b|\b(list|show|when|what|which|any)\b.*\b(reminder|timer)\b/i],
    unless: /\bremind me\b/i,
    *play() {
      return list((yield* pending()).map((timer) => `${bold(timer.title)}, at ${clock(timer)}`))
    },
  },
  {
    prompt: 'Move my reminder to 5 minutes from now',
    hears: [/\b(move|change|postpone|push|delay|snooze|reschedule)\b.*\b(reminder|timer)s?\b/i],
    unless: refusesTo,
    *play(words) {
      const delay_seconds = secondsIn(words)
      if (!delay_seconds) return needsDelay
      const { scheduled_id, title } = yield* whichTimer()
      const moved = yield* call('schedule_next_message', { scheduled_id, title, delay_seconds }, timer)
      return `${bold(moved.title)} is now due at ${clock(moved)}.`
    },
  },
  {
    prompt: 'Cancel my reminder',
    hears: [/\b(cancel|delete|remove|forget|clear|drop|stop)\b.*\b(reminder|timer)s?\b/i],
    unless: /\b(don'?t|do not|never)\b/i,
    *play(words) {
      const replies = []
      for (const { scheduled_id, title } of /\b(all|every)\b/i.test(words) ? yield* pending() : [yield* whichTimer()]) {
        yield* call('cancel_scheduled_message', { scheduled_id }, z.object({ cancelled: z.string() }))
        replies.push(`I cancelled ${bold(title)}.`)
      }
      return paragraphs(...replies)
    },
  },
  {
    prompt: 'Hold my messages for a minute',
    hears: [/\b(hold|pause|keep)\b.*\b(messages|chat)\b|\bmute\b|\b(be|stay) quiet\b|\bdo not disturb\b/i],
    unless: /\bremind me\b/i,
    *play(words) {
      const input = { title: holdTitle, delay_seconds: secondsIn(words) ?? 60, mute: true }
      return `I will keep what you write, and answer at ${clock(yield* call('schedule_next_message', input, timer))}.`
    },
    wake: { title: new RegExp(`^${holdTitle}$`), play: () => 'The hold is over.' },
  },
]

function titleFor(words: string, { openOrder }: Facts) {
  const subject = withoutSpans(words).match(/\b(?:to|about|that) (.*[^\s.!?,])/i)?.[1]
  if (subject && !/\b(order|delivery|parcel)\b|^(check )?(on )?(it|this)$/i.test(subject)) {
    return (subject.charAt(0).toUpperCase() + subject.slice(1)).slice(0, 120)
  }
  const id = orderNumberIn(words) ?? openOrder
  return id ? `Check order ${id}` : 'Check my orders'
}

/** The time as the server wrote it, which is on the visitor's clock if it has an offset. */
const clock = ({ scheduled_at }: Timer) => scheduled_at.slice(11, 19) + (scheduled_at.endsWith('Z') ? ' UTC' : '')

function* pending(): Script<[Timer, ...Timer[]]> {
  const { scheduled } = yield* call('list_scheduled_messages', {}, z.object({ scheduled: z.array(timer) }))
  const [first, ...others] = scheduled
  if (!first) throw new Setback('You have no reminders.')
  return [first, ...others]
}

function* whichTimer(): Script<Timer> {
  const timers = yield* pending()
  if (timers.length === 1) return timers[0]
  const label = (timer: Timer) => `${timer.title}, at ${clock(timer)}`
  const answer = (yield* ask('Which reminder?', timers.slice(0, 6).map(label))).toLowerCase()
  const [chosen, ...others] = timers.filter((timer) => label(timer).toLowerCase().includes(answer))
  if (!chosen || others.length > 0) throw new Setback('I cannot tell which reminder that is, so I changed none.')
  return chosen
}
