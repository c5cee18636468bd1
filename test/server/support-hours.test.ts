import assert from 'node:assert/strict'
import { test } from 'node:test'
import { startPagehand } from '../support/server.ts'

const weekdays = ['mon', 'tue', 'wed', 'thu', 'fri']
const everyDay = [...weekdays, 'sat', 'sun']
const office = [
  { days: weekdays, from: '12:30', to: '17:00' },
  { days: weekdays, from: '8:00', to: '12:30' },
]

const cases = {
  'shifts that touch are one': [
    office,
    '2027-03-02T09:00+01:00',
    'working now, until Tuesday 2027-03-02T17:00:00+01:00',
  ],
  'a shift within another ends nothing early': [
    [...office, { date: '2027-03-02', from: '09:00', to: '10:00' }, { date: '2027-03-02', from: '16:00', to: '18:00' }],
    '2027-03-02T09:30+01:00',
    'working now, until Tuesday 2027-03-02T18:00:00+01:00',
  ],
  'at closing time, the next is after the weekend and its clock change': [
    office,
    '2027-03-26T17:00+01:00',
    'not working now; next from Monday 2027-03-29T08:00:00+02:00 until Monday 2027-03-29T17:00:00+02:00',
  ],
  'a night shift runs past midnight and a clock change': [
    [{ days: ['sat'], from: '22:00', to: '06:00' }],
    '2027-03-28T00:30+01:00',
    'working now, until Sunday 2027-03-28T06:00:00+02:00',
  ],
  'shifts join at midnight': [
    [
      { days: ['mon'], from: '18:00', to: '24:00' },
      { days: ['tue'], from: '00:00', to: '02:00' },
    ],
    '2027-03-01T19:00+01:00',
    'working now, until Tuesday 2027-03-02T02:00:00+01:00',
  ],
  'round the clock has no end': [
    [{ days: everyDay, from: '00:00', to: '24:00' }],
    '2027-03-01T19:00+01:00',
    'working now, with no end planned',
  ],
  'a dated shift far ahead is found': [
    [{ date: '2027-12-24', from: '10:00', to: '14:00' }],
    '2027-03-01T19:00+01:00',
    'not working now; next from Friday 2027-12-24T10:00:00+01:00 until Friday 2027-12-24T14:00:00+01:00',
  ],
  'past shifts plan nothing': [
    [{ date: '2027-01-04', from: '10:00', to: '14:00' }],
    '2027-03-01T19:00+01:00',
    'not working now, and no shift is planned',
  ],
}

for (const [name, [shifts, now, expected]] of Object.entries(cases)) {
  test(name, async (t) => {
    t.mock.method(Date, 'now', () => Date.parse(now))
    const { provider, visit } = await startPagehand(t, {
      agent: { supportHours: { timeZone: 'Europe/Amsterdam', shifts } },
    })
    await (await visit()).say('Is anyone there?')
    const [, status, time] = /^Support: (.*)\. The time there \(Europe\/Amsterdam\) is \w+ (.*)\.$/m.exec(
      provider.last().instructions,
    )
    assert.deepEqual([status, time], [expected, now.replace('+', ':00+')])
  })
}
