import { expect } from 'chai'
import { refusal } from './support/server.ts'
import { sleep, until } from './support/wait.ts'
import { mount } from './support/widget.ts'

const input = {
  arrivalTime: '15:00',
  parcels: 2,
  gift: false,
  door: 'front',
  address: { city: 'Leeds', lines: ['1 Mill Rd'] },
}
const schema = { properties: { door: { enum: ['front', 'back'] }, parcels: { title: 'How many' } } }
const asking = { state: 'asking', input, card: { description: 'Moves a delivery.', schema, canAllow: true } }

const withCard = (call = {}) =>
  mount(({ server }) => {
    server.clockAhead = 3_600_000
    server.addCall({ ...asking, expiresAt: server.now() + 300_000, ...call })
    server.set({ activity: { status: 'waiting' } })
  })

describe('an approval card', () => {
  it('gives the effect, every argument, and the time left by the server’s clock', async () => {
    const widget = await withCard({
      class: 'destructive',
      words: 'Move order 7',
      card: { ...asking.card, canAllow: false },
    })
    const card = await widget.find('form', 'Approval needed: Move a delivery')
    expect(widget.text(card).replace(/\s+/g, ' ')).to.match(
      /Move order 7 Cannot be undone\. Arrival time 15:00 How many 2 Gift No Door front Address City: Leeds Lines: 1 Mill Rd .* Expires in (5m|4m 5)/,
    )
    expect(widget.has('checkbox')).to.equal(false)
    await widget.find('button', 'Stop')
  })

  it('approves once, however often it is clicked', async () => {
    const widget = await withCard()
    await widget.click('Approve')
    widget.all('button', 'Approve')[0].click()
    widget.all('button', 'Decline')[0].click()
    expect(await widget.command('approve')).to.eql({ call: 1 })
    await sleep(150)
    expect([...widget.server.sent('approve'), ...widget.server.sent('decline')]).to.have.length(1)
  })

  it('declines in one click, and stays declined', async () => {
    const widget = await withCard()
    await widget.click('Decline')
    expect(await widget.command('decline')).to.eql({ call: 1 })
    widget.server.update(1, { state: 'declined' })
    await widget.shows('Declined')
    expect(widget.has('button', 'Approve')).to.equal(false)
  })

  it('declines with a reason', async () => {
    const widget = await withCard()
    await widget.click('Add a reason')
    await widget.fill('Reason for declining', 'Too late')
    await widget.click('Decline')
    expect(await widget.command('decline')).to.eql({ call: 1, reason: 'Too late' })
  })

  it('sends corrections with their types, and stays open when they do not fit', async () => {
    const widget = await withCard()
    const refusals = [refusal('bad-arguments', { fields: ['arrivalTime'] })]
    widget.server.answers.approve = () => refusals.shift()
    await widget.click('Edit')
    const time = await widget.fill('Arrival time', 'teatime')
    await widget.fill('How many', '3', 'spinbutton')
    await widget.fill('Door', 'back', 'combobox')
    await widget.click('Gift', 'checkbox')
    await widget.click('Allow for this chat', 'checkbox')
    await widget.click('Approve')
    await widget.shows('do not fit')
    await until(() => time.ariaInvalid === 'true')
    await widget.fill('Arrival time', '16:00')
    await widget.click('Approve')
    expect(await widget.command('approve', 1)).to.eql({
      call: 1,
      allow: true,
      input: { ...input, arrivalTime: '16:00', parcels: 3, door: 'back', gift: true },
    })
  })

  it('takes no click just after it appears or moves, and never the focus', async () => {
    const widget = await mount()
    const field = await widget.fill('Message', '')
    const earlier = widget.server.add({ kind: 'reply', state: 'done', text: 'One moment.' })
    widget.server.addCall(asking)
    const approve = await widget.find('button', 'Approve')
    approve.click()
    await until(() => approve.ariaDisabled === 'false')
    widget.server.update(earlier, { text: 'One moment.\n\nAnd another.' })
    await until(() => approve.ariaDisabled === 'true')
    approve.click()
    await sleep(200)
    expect(widget.server.sent('approve')).to.eql([])
    expect(widget.document.activeElement).to.equal(field)
  })

  it('lets the visitor write instead', async () => {
    const widget = await withCard()
    await widget.say('Never mind')
    await widget.command('send')
    widget.server.update(1, { state: 'cancelled', cause: 'visitor-wrote' })
    await widget.shows('You wrote a message instead.')
  })
})

describe('a question', () => {
  const question = {
    runsIn: 'visitor',
    card: undefined,
    input: { question: 'Which day?', choices: ['Monday', 'Friday'] },
  }

  it('takes a choice', async () => {
    const widget = await withCard(question)
    await widget.find('form', 'Which day?')
    await widget.click('Friday')
    expect(await widget.command('answer')).to.eql({ call: 1, text: 'Friday' })
  })

  it('takes free text', async () => {
    const widget = await withCard(question)
    await widget.fill('Your answer', 'Any day')
    await widget.click('Answer')
    expect(await widget.command('answer')).to.eql({ call: 1, text: 'Any day' })
  })
})
