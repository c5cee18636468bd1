/** The shop counts in whole days, written as `2027-03-02`. */
export type Day = string

export const weekdays = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'] as const

const dayMs = 86_400_000

// Swedish is the locale that writes dates as ISO does.
export const dayInShop = (now: Date): Day => now.toLocaleDateString('sv', { timeZone: 'Europe/Amsterdam' })

export const addDays = (day: Day, count: number): Day =>
  new Date(Date.parse(day) + count * dayMs).toISOString().slice(0, 10)

export const daysBetween = (from: Day, to: Day) => (Date.parse(to) - Date.parse(from)) / dayMs

/** The seven days after `today`, so each weekday once. */
export const comingWeek = (today: Day) => weekdays.map((_, index) => addDays(today, index + 1))

const format = (day: Day, options: Intl.DateTimeFormatOptions) =>
  new Date(day).toLocaleDateString('en-GB', { timeZone: 'UTC', ...options })

export const weekdayOf = (day: Day) => format(day, { weekday: 'long' })

/** Tuesday 2 March */
export const nearDate = (day: Day) => `${weekdayOf(day)} ${format(day, { day: 'numeric', month: 'long' })}`

/** 2 Mar 2027 */
export const fullDate = (day: Day) => format(day, { day: 'numeric', month: 'short', year: 'numeric' })
