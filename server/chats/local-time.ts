import { Temporal } from 'temporal-polyfill'

export const zoned = (time: number, timeZone: string) =>
  Temporal.Instant.fromEpochMilliseconds(time).toZonedDateTimeISO(timeZone)

/** `2027-03-02T14:30:00+01:00` */
export const isoTime = (time: number, timeZone: string) =>
  zoned(time, timeZone).toString({ smallestUnit: 'second', timeZoneName: 'never' })

const dayNames = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday']

/** With the day's name, which models work out badly: `Tuesday 2027-03-02T14:30:00+01:00` */
export const localTime = (time: number, timeZone: string) =>
  `${dayNames[zoned(time, timeZone).dayOfWeek - 1]} ${isoTime(time, timeZone)}`
