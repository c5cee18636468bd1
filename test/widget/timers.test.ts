import { expect } from 'chai'
import { until } from './support/wait.ts'
import { mount } from './support/widget.ts'

const withTimer = (inMs, mutes = false) =>
  mount(({ server }) => {
    server.clockAhead = -7_200_000
    server.set({ timers: [{ id: 'timer-1', title: 'Call the shop', dueAt: server.now() + inMs, mutes }] })
  })

const localTime = ({ server }) =>
  new Date(server.head.timers[0].dueAt).toLocaleTimeString('en-GB', { timeStyle: 'short' })

describe('timers', () => {
  it('lists local times, and counts down by the server’s clock', async () => {
    const widget = await withTimer(90_000)
    await widget.click('Timers')
    const countdown = await widget.find('timer')
    const first = countdown.textContent
    expect(first).to.match(/^in 1m [23]\ds$/)
    await until(() => countdown.textContent < first)
    await widget.shows(localTime(widget))
    await widget.shows('on this site')
  })

  it('cancels one', async () => {
    const widget = await withTimer(90_000)
    await widget.click('Timers')
    await widget.click('Cancel Call the shop')
    expect(await widget.command('cancel-timer')).to.eql({ timer: 'timer-1' })
    widget.server.set({ timers: [] })
    await widget.shows('No timers')
  })

  it('says until when the chat is muted', async () => {
    const widget = await withTimer(600_000, true)
    await widget.shows('Replies are on hold until')
    await widget.shows(localTime(widget))
    widget.server.set({ timers: [] })
    await until(() => !widget.text().includes('on hold'))
  })

  it('has no button where the agent sets none', async () => {
    const widget = await mount(({ portal }) => Object.assign(portal, { timers: false }))
    expect(widget.has('button', 'Timers')).to.equal(false)
  })
})
