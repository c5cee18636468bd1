import { Temporal } from 'temporal-polyfill'
import { localTime, zoned } from '../chats/local-time.ts'
import { type SupportHours, weekdays } from '../config/schema.ts'
import type { Capability } from '../tools/tool.ts'

interface Span {
  start: number
  /** Infinite where the shifts leave no gap. */
  end: number
}

export const supportHours = (hours: SupportHours): Capability => ({
  tools: [],
  facts: ({ chat }) => [describeSupport(hours, chat.now)],
})

function describeSupport(hours: SupportHours, now: number) {
  const at = (time: number) => localTime(time, hours.timeZone)
  const span = coverage(hours, now)
  const until = span && (Number.isFinite(span.end) ? `until ${at(span.end)}` : 'with no end planned')
  const status = !span
    ? 'not working now, and no shift is planned'
    : span.start <= now
      ? `working now, ${until}`
      : `not working now; next from ${at(span.start)} ${until}`
  // To the minute, so that a provider's cache of the instructions lasts through a run.
  return `Support: ${status}. The time there (${hours.timeZone}) is ${at(now - (now % 60_000))}.`
}

/** The present or next unbroken coverage. Shifts that touch or overlap are one. */
function coverage(hours: SupportHours, now: number): Span | undefined {
  const today = zoned(now, hours.timeZone).toPlainDate()
  const lastDate = [today.toString(), ...hours.shifts.flatMap(({ date }) => date ?? [])].sort().at(-1) as string
  // Past the last dated shift the weeks repeat, so coverage that lasts another week lasts for good.
  const horizon = Temporal.PlainDate.from(lastDate).add({ days: 9 })

  let found: Span | undefined
  for (let day = today.subtract({ days: 1 }); !day.equals(horizon); day = day.add({ days: 1 })) {
    for (const shift of shiftsOn(day, hours)) {
      if (found && shift.start > found.end) return found
      if (found) found.end = Math.max(found.end, shift.end)
      else if (shift.end > now) found = shift
    }
  }
  const lastsForGood = found && found.end >= horizon.toZonedDateTime(hours.timeZone).epochMilliseconds
  return found && lastsForGood ? { ...found, end: Number.POSITIVE_INFINITY } : found
}

/** The shifts that start on a day, in order. One that ends before it starts runs past midnight. */
function shiftsOn(day: Temporal.PlainDate, { shifts, timeZone }: SupportHours): Span[] {
  const at = (date: Temporal.PlainDate, time: string) =>
    date.toZonedDateTime({ timeZone, plainTime: time === '24:00' ? '00:00' : time }).epochMilliseconds
  const [date, weekday] = [day.toString(), weekdays[day.dayOfWeek - 1]]
  return shifts
    .filter((shift) => shift.date === date || shift.days?.some((name) => name === weekday))
    .map(({ from, to }) => ({
      start: at(day, from),
      end: at(to === '24:00' || to < from ? day.add({ days: 1 }) : day, to),
    }))
    .filter(({ start, end }) => start < end)
    .sort((a, b) => a.start - b.start)
}
