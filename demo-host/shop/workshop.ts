import { comingWeek, type Day, nearDate, weekdayOf } from './calendar.ts'
import { Refusal } from './refusal.ts'

export interface Appointment {
  date: Day
  time: string
}

const times = ['09:30', '14:00']
const closed = ['Sunday', 'Monday']

export const freeAppointments = (booked: Appointment[], today: Day): Appointment[] =>
  comingWeek(today)
    .filter((date) => !closed.includes(weekdayOf(date)))
    .flatMap((date) => times.map((time) => ({ date, time })))
    .filter(({ date, time }) => !booked.some((taken) => taken.date === date && taken.time === time))

export function book(booked: Appointment[], { date, time }: Record<string, unknown>, today: Day) {
  const appointment = freeAppointments(booked, today).find((free) => free.date === date && free.time === time)
  if (!appointment) throw new Refusal(409, 'That is not one of the free workshop slots.')
  booked.push(appointment)
  booked.sort((a, b) => (a.date + a.time).localeCompare(b.date + b.time))
  return appointment
}

export function release(booked: Appointment[], { date, time }: Record<string, unknown>) {
  const index = booked.findIndex((taken) => taken.date === date && taken.time === time)
  if (index < 0) throw new Refusal(404, 'There is no such appointment.')
  booked.splice(index, 1)
}

export const presentAppointment = ({ date, time }: Appointment) => ({
  date,
  time,
  when: `${nearDate(date)} at ${time}`,
})
