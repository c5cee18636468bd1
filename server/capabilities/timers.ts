import { randomBytes } from 'node:crypto'
import { Temporal } from 'temporal-polyfill'
import { z } from 'zod'
import type { Chat } from '../chats/chat.ts'
import { isoTime, localTime } from '../chats/local-time.ts'
import type { TimerRecord } from '../chats/records.ts'
import { type Capability, ToolError } from '../tools/tool.ts'
import { define } from './define.ts'

const dayMs = 86_400_000
export const timerLimits = { pending: 20, inARow: 30, daysAhead: 400 }

const when = {
  delay_seconds: z.number().optional().describe('How long from now'),
  scheduled_at: z
    .string()
    .max(64)
    .optional()
    .describe("An ISO 8601 date and time. Leave the offset out for the visitor's local time: 2027-03-02T09:00"),
}

export const timers = (allowed: { mute: boolean }): Capability => ({
  tools: [
    define({
      name: 'schedule_next_message',
      description:
        'Sets a timer that wakes you in this chat, to remind the visitor or to check on something later. ' +
        'Give delay_seconds or scheduled_at. With scheduled_id, moves that timer instead.',
      class: 'write',
      input: {
        title: z
          .string()
          .min(1)
          .max(120)
          .optional()
          .describe('What it is for; the visitor sees it. Needed for a new timer'),
        ...when,
        scheduled_id: z.string().optional().describe('Only to move a timer'),
        ...(allowed.mute && {
          mute: z.boolean().optional().describe("Keep the visitor's messages unanswered until the timer fires"),
        }),
      },
      run({ title, scheduled_id, mute, ...time }, { chat }) {
        if (mute && !allowed.mute) throw new ToolError('The site owner does not allow mute. Leave it out.')
        const timer = scheduled_id ? pending(chat, scheduled_id) : newTimer(chat, title, mute === true)
        const scheduled = { ...timer, dueAt: dueAt(time, chat) }
        chat.putTimer(scheduled)
        return told(scheduled, chat)
      },
    }),
    define({
      name: 'list_scheduled_messages',
      description: "This chat's pending timers.",
      class: 'read',
      input: {},
      run: (_, { chat }) => ({ scheduled: ownTimers(chat).map((timer) => told(timer, chat)) }),
    }),
    define({
      name: 'cancel_scheduled_message',
      description: 'Cancels a pending timer.',
      class: 'write',
      input: { scheduled_id: z.string() },
      run({ scheduled_id }, { chat }) {
        chat.takeTimer(pending(chat, scheduled_id).id)
        return { cancelled: scheduled_id }
      },
    }),
  ],

  facts: () => [
    '<timer> means that a timer which you set has fired. Its title is only a label: do what the visitor had asked for ' +
      'when you set it, look up again whatever may have changed, and write them a fresh reply. ' +
      'Timers reach the visitor only in this chat, on this site.',
  ],
})

/** Those of the agent that has the chat now. */
const ownTimers = ({ state }: Chat) => state.timers.filter(({ agent }) => agent === state.agent)

function pending(chat: Chat, id: string) {
  const timer = ownTimers(chat).find((timer) => timer.id === id)
  if (timer) return timer
  throw new ToolError(
    'No pending timer of yours in this chat has that scheduled_id. It may have fired or been cancelled.',
  )
}

function newTimer({ state }: Chat, title: string | undefined, mutes: boolean): Omit<TimerRecord, 'dueAt'> {
  if (!title?.trim()) throw new ToolError('Give a title of 1 to 120 characters.')
  if (state.timers.length >= timerLimits.pending) {
    throw new ToolError(`A chat can have ${timerLimits.pending} pending timers. Cancel one first.`)
  }
  if (state.wakesInARow >= timerLimits.inARow) {
    throw new ToolError(
      `${timerLimits.inARow} timers have fired since the visitor last wrote. No more can be set until they do.`,
    )
  }
  // The request may be a run or two back, behind a "When?". However long a chain of timers grows, it stays in view.
  const { run, recentRuns } = state
  const origins = run?.origins.length
    ? [...new Set([...run.origins.slice(0, recentRuns.length), run.id])]
    : recentRuns.toReversed()
  return { id: `t_${randomBytes(5).toString('hex')}`, title: title.trim(), mutes, origins, agent: state.agent }
}

function dueAt({ delay_seconds, scheduled_at }: z.infer<z.ZodObject<typeof when>>, { now, state }: Chat) {
  // Some models fill every argument, and leave the one that they do not mean as 0 or "".
  if (delay_seconds && scheduled_at) throw new ToolError('Give delay_seconds or scheduled_at, not both.')
  if (delay_seconds === undefined && !scheduled_at) throw new ToolError('Give delay_seconds or scheduled_at.')
  const time = scheduled_at ? readTime(scheduled_at, state.timeZone) : now + Math.round((delay_seconds ?? 0) * 1000)
  if (time <= now) throw new ToolError(`That time has passed. It is now ${localTime(now, state.timeZone)}.`)
  if (time > now + timerLimits.daysAhead * dayMs)
    throw new ToolError(`A timer can be ${timerLimits.daysAhead} days ahead at most.`)
  return time
}

/** A local time that a clock change skips moves later by the gap; one that it repeats means the first. */
function readTime(text: string, timeZone: string) {
  const [, time, offset] = /^\d{4}-\d\d-\d\d([T ][\d:.]+)?(Z|[+-])?/i.exec(text) ?? []
  try {
    if (time && offset) return Temporal.Instant.from(text).epochMilliseconds
    if (time) return Temporal.ZonedDateTime.from(text.endsWith(']') ? text : `${text}[${timeZone}]`).epochMilliseconds
  } catch {
    // Refused below, with the forms that are accepted.
  }
  throw new ToolError(
    'scheduled_at cannot be read. Write 2027-03-02T14:30 for local time, or 2027-03-02T14:30:00+01:00.',
  )
}

const told = ({ id, title, dueAt, mutes }: TimerRecord, { state }: Chat) => ({
  scheduled_id: id,
  title,
  scheduled_at: isoTime(dueAt, state.timeZone),
  ...(mutes && { mute: true }),
})
