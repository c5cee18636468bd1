import { expect } from 'chai'
import { HttpResponse } from 'msw'
import { eventReader } from '../../widget/connection/sse.ts'
import { refusal } from './support/server.ts'
import { sleep, until } from './support/wait.ts'
import { mount, Widget } from './support/widget.ts'

const writing = { kind: 'reply', state: 'writing', text: '' }

describe('the connection', () => {
  it('reads events wherever the chunks are cut', () => {
    const events = []
    const feed = eventReader((...event) => events.push(event))
    for (const byte of new TextEncoder().encode(':\n\ndata: "é\u2028😀"\n\nevent: poll\ndata: {}\n\n'))
      feed(Uint8Array.of(byte))
    expect(events).to.eql([
      [undefined, '"é\u2028😀"'],
      ['poll', '{}'],
    ])
  })

  it('retries a message under one id, and keeps the order', async () => {
    const widget = await mount()
    const faults = [HttpResponse.error(), refusal('internal')]
    widget.server.answers.send = () => faults.shift()
    await widget.say('One')
    await widget.say('Two')
    await until(() => widget.server.entries.length === 2)
    const attempts = widget.server.sent('send')
    expect(attempts.map(({ text }) => text)).to.eql(['One', 'One', 'One', 'Two'])
    expect(new Set(attempts.map(({ id }) => id)).size).to.equal(2)
  })

  it('keeps the visitor, the draft and an unsent message through a reload', async () => {
    const widget = await mount()
    const { server } = widget
    server.answers.send = () => HttpResponse.error()
    await widget.say('Sent offline')
    await widget.fill('Message', 'Half a thou')
    await widget.shows('Not sent yet')
    await widget.shows('Reconnecting')
    await sleep(200)

    widget.unload()
    server.answers.send = undefined
    await widget.load()
    await until(() => server.entries.length === 1)
    expect((await widget.find('textbox', 'Message')).value).to.equal('Half a thou')
    expect(new Set(server.sent('send').map(({ id }) => id)).size).to.equal(1)
    expect([...server.tokens]).to.have.length(1)
    expect([...server.tokens][0]).to.match(/^Bearer [\w-]{32}$/)

    await sleep(200)
    const attempts = server.sent('send').length
    await widget.load()
    await sleep(200)
    expect(server.sent('send')).to.have.length(attempts)
  })

  it('gives a refused message back, and says why', async () => {
    const widget = await mount()
    widget.server.answers.send = () => refusal('too-many')
    await widget.say('Dear shop')
    await widget.shows('Wait a moment')
    expect((await widget.find('textbox', 'Message')).value).to.equal('Dear shop')
    expect((await widget.find('log')).textContent).not.to.include('Dear shop')
  })

  it('gives several refused messages back in order, ahead of the draft, and keeps them through a reload', async () => {
    const widget = await mount()
    const answer = Promise.withResolvers()
    widget.server.answers.send = () => answer.promise.then(() => refusal('daily-limit'))
    await widget.say('One')
    await widget.say('Two')
    const field = await widget.fill('Message', 'Thr')
    answer.resolve()
    await until(() => field.value === 'One\n\nTwo\n\nThr')
    await widget.shows('try again tomorrow')
    await sleep(200)
    await widget.load()
    expect((await widget.find('textbox', 'Message')).value).to.equal('One\n\nTwo\n\nThr')
    expect(widget.server.sent('send')).to.have.length(2)
  })

  it('says so when a limit holds the chat itself back, and sends what was written once it has passed', async () => {
    const widget = new Widget()
    widget.server.delay = refusal('too-many')
    await widget.embed()
    await widget.say('Early')
    await widget.fill('Message', 'And a draft')
    await widget.shows('Wait a moment')
    expect(widget.text()).not.to.include('Reconnecting')
    widget.server.delay = undefined
    expect(await widget.command('send')).to.eql({ text: 'Early' })
    expect((await widget.find('textbox', 'Message')).value).to.equal('And a draft')
  })

  it('goes on with a reply after a broken stream and after a reload, with no gap or repeat', async () => {
    const widget = await mount()
    const { server } = widget
    const id = server.add(writing)
    server.write(id, 'one two')
    await widget.shows('one two')
    const seen = server.seq
    server.hangUp()
    server.write(id, ' three')
    await widget.shows('one two three')
    expect(server.follows.at(-1).get('after')).to.equal(`${seen}`)
    await widget.load()
    server.write(id, ' four')
    await until(() => widget.all('log')[0].textContent === 'one two three four')
  })

  it('replaces a reply whose step restarted meanwhile', async () => {
    const widget = await mount()
    const id = widget.server.add(writing)
    widget.server.write(id, 'The first try')
    await widget.shows('The first try')
    widget.server.restart()
    widget.server.write(id, 'Again')
    await until(() => widget.all('log')[0].textContent === 'Again')
  })

  it('gives up on a stream that has fallen silent', async () => {
    const widget = await mount()
    await sleep(200)
    widget.window.Date.now = () => Date.now() + 40_000
    await until(() => widget.server.follows.length === 2)
  })

  it('polls when told to, until the visitor returns', async () => {
    const widget = await mount()
    const { server } = widget
    server.hangUp('event: poll\ndata: {}\n\n')
    server.add({ kind: 'reply', state: 'done', text: 'Polled.' })
    await widget.shows('Polled.')
    expect(server.follows.at(-1).has('once')).to.equal(true)
    widget.window.dispatchEvent(new Event('focus'))
    await until(() => !server.follows.at(-1).has('once'))
  })

  it('rests in the back/forward cache, and catches up after it', async () => {
    const widget = await mount()
    widget.window.dispatchEvent(new PageTransitionEvent('pagehide', { persisted: true }))
    await sleep(600)
    expect(widget.server.follows).to.have.length(1)
    widget.server.add({ kind: 'reply', state: 'done', text: 'Meanwhile.' })
    widget.window.dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))
    await widget.shows('Meanwhile.')
    await widget.command('page', 1)
  })

  it('has the host keep the token where storage is blocked', async () => {
    const widget = await mount((widget) => {
      widget.prelude = `indexedDB.open = () => { throw new DOMException('Blocked', 'SecurityError') }`
    })
    await widget.load()
    await widget.say('Hello')
    await widget.command('send')
    expect([...widget.server.tokens]).to.eql([`Bearer ${widget.kept.get(`${widget.portal.key}:token`)}`])
  })

  it('forgets the visitor and their draft on reset', async () => {
    const widget = await mount(({ server }) => server.add({ kind: 'message', text: 'A secret', command: 'c' }))
    await widget.fill('Message', 'Another secret')
    widget.server.entries = []
    await widget.api.reset()
    expect(widget.text()).not.to.include('secret')
    await until(() => widget.server.tokens.size === 2)
    await widget.load()
    expect((await widget.find('textbox', 'Message')).value).to.equal('')
    expect(widget.server.tokens.size).to.equal(2)
  })
})
