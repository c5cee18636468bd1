import { html } from 'hono/html'
import { type Day, nearDate } from '../../shop/calendar.ts'
import { type Appointment, freeAppointments, presentAppointment } from '../../shop/workshop.ts'
import { picture } from './drawings.ts'
import type { Page } from './layout.ts'

export function workshopPage(booked: Appointment[], today: Day): Page {
  const days = [...Map.groupBy(freeAppointments(booked, today), ({ date }) => date)]
  return {
    title: 'Workshop',
    section: '/workshop',
    content: html`
      <h1>Workshop</h1>
      <p class="lead">Bring your bike in for a service, and ride it home the same day.</p>
      <h2>Your appointments</h2>
      <ul class="card rows" id="appointments" data-live>
        ${booked.length ? booked.map(bookedRow) : html`<li class="quiet">None yet. Pick a free slot below.</li>`}
      </ul>
      <h2>Free slots</h2>
      <ul class="card rows" id="slots" data-live>
        ${days.length ? days.map(freeRow) : html`<li class="quiet">The coming week is fully booked.</li>`}
      </ul>`,
  }
}

const bookedRow = (appointment: Appointment) => html`<li>
  ${picture('bike')}
  <div><strong>${presentAppointment(appointment).when}</strong><p>Full service</p></div>
  ${button('release', appointment, 'Cancel', 'Cancel')}
</li>`

const freeRow = ([date, free]: [Day, Appointment[]]) => html`<li>
  <div>${nearDate(date)}</div>
  ${free.map((appointment) => button('book', appointment, 'Book', appointment.time))}
</li>`

const button = (action: string, appointment: Appointment, verb: string, text: string) => html`
  <form method="post" action="/workshop/${action}">
    <input type="hidden" name="date" value="${appointment.date}">
    <input type="hidden" name="time" value="${appointment.time}">
    <button class="button plain" aria-label="${verb} ${presentAppointment(appointment).when}">${text}</button>
  </form>`
