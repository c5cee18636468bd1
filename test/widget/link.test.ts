import { expect } from 'chai'
import { sleep, until } from './support/wait.ts'
import { mount, tab, Widget } from './support/widget.ts'

const onPage = { runsIn: 'page', page: { tab, name: 'shop.move' }, input: { to: '15:00' } }
const grant = () => ({ granted: { timeoutMs: 5_000 } })
const types = (server) => server.commands.map(({ type }) => type)

describe('the link to the page', () => {
  it('takes no port from an origin that is not the portal’s', async () => {
    const widget = new Widget()
    widget.portal.origins = ['https://shop.test']
    await widget.embed()
    await sleep(500)
    expect(widget.heard).to.eql([])
    expect(widget.text()).to.equal('')
  })

  it('offers its methods and nothing behind them', async () => {
    const widget = await mount()
    widget.api.constructor.prototype.reached = true
    await widget.api.send('From the site')
    expect(await widget.command('send')).to.eql({ text: 'From the site' })
    expect(widget.window.Object.prototype.reached).to.equal(undefined)
  })

  it('reports the page when it differs, and passes each warning on once', async () => {
    const widget = await mount(({ server }) => {
      server.answers.page = () => ({ warnings: ['Set execution to hybrid.'] })
    })
    await widget.say('One')
    await widget.command('send')
    widget.page = { ...widget.page, url: 'https://shop.test/orders/2' }
    await widget.say('Two')
    await widget.command('send', 1)
    widget.page = { ...widget.page, title: 'Order 2' }
    await Promise.all([widget.api.pageChanged(), widget.api.pageChanged()])
    expect((await widget.command('page', 2)).page).to.eql(widget.page)
    await sleep(150)
    expect(types(widget.server)).to.eql(['page', 'send', 'page', 'send', 'page'])
    expect(widget.told('warn')).to.eql([['Set execution to hybrid.']])
  })

  it('describes a call, claims it as proposed, and runs it as corrected', async () => {
    const widget = await mount()
    const { server } = widget
    const { url } = widget.page
    server.answers.claim = grant
    widget.bridge.run = () => {
      widget.page = { ...widget.page, url: 'https://shop.test/done' }
      return { status: 'done', result: '1' }
    }
    const call = server.addCall({ ...onPage, state: 'describing' })
    expect((await widget.command('describe')).inspection.words).to.equal('Move it')
    server.update(call, { state: 'ready', proposed: onPage.input, input: { to: '16:00' } })
    expect(await widget.command('result')).to.eql({ call, outcome: { status: 'done', result: '1' } })

    const key = `chat-0001:${call}`
    expect(widget.told('inspect').slice(1)).to.eql([
      [{ key, name: 'shop.move', input: { to: '16:00' } }],
      [{ key, name: 'shop.move', input: { to: '15:00' } }],
    ])
    expect(widget.told('run')).to.eql([
      [
        { key, name: 'shop.move', input: { to: '16:00' } },
        { url, timeoutMs: 5_000 },
      ],
    ])
    expect(types(server)).to.eql(['page', 'describe', 'claim', 'page', 'result'])
  })

  it('runs nothing that it was not granted, that is another tab’s, or that is history', async () => {
    const widget = await mount(({ server }) => {
      server.addCall({ ...onPage, state: 'done' })
      server.addCall({ ...onPage, state: 'ready', page: { tab: 'tab-00002', name: 'shop.move' } })
      server.addCall({ ...onPage, state: 'ready' })
    })
    await widget.command('claim')
    await sleep(200)
    expect(widget.server.sent('claim').map(({ call }) => call)).to.eql([3])
    expect([...widget.told('run'), ...widget.told('notify')]).to.eql([])
  })

  it('runs calls one at a time, and aborts one that ends meanwhile', async () => {
    const widget = await mount()
    const { server } = widget
    const slow = Promise.withResolvers()
    widget.bridge.run = () => slow.promise
    widget.bridge.abort = () => slow.resolve({ status: 'lost', cause: 'stopped' })
    server.answers.claim = ({ call }) => {
      server.update(call, { state: 'running' })
      return grant()
    }
    const first = server.addCall({ ...onPage, state: 'ready' })
    server.addCall({ ...onPage, state: 'ready' })
    await until(() => widget.told('run').length === 1)
    await sleep(200)
    expect(server.sent('claim')).to.have.length(1)

    server.update(first, { state: 'cancelled', cause: 'stopped' })
    await widget.command('result', 1)
    expect(widget.told('abort')).to.eql([[`chat-0001:${first}`]])
    expect(widget.told('recover')).to.eql([])
    const states = widget.told('notify').flatMap(([{ id, state }]) => (id === first ? [state] : []))
    expect(states).to.eql(['ready', 'running', 'cancelled'])
  })

  it('reports, and does not repeat, a call that an earlier page had claimed', async () => {
    const widget = await mount(({ server }) => server.addCall({ ...onPage, state: 'running' }))
    expect(await widget.command('result')).to.eql({ call: 1, outcome: { status: 'lost', cause: 'page-moved' } })
    expect(widget.told('run')).to.eql([])
  })

  it('counts unread replies while closed, and marks them read when opened', async () => {
    const widget = await mount(({ host }) => Object.assign(host, { open: false }))
    const { server } = widget
    const status = () => widget.told('status').at(-1)?.[0]
    server.set({ timers: [{ id: 't', title: 'Call', dueAt: server.now() + 60_000, mutes: false }] })
    server.add({ kind: 'reply', state: 'done', text: '' })
    const entry = server.add({ kind: 'reply', state: 'done', text: 'Time to call.' })
    await widget.shows('Time to call.')
    await until(() => status()?.unread === 1 && status().active)
    expect(server.sent('read')).to.eql([])

    await widget.api.setOpen(true, true)
    expect(await widget.command('read')).to.eql({ entry })
    expect(widget.document.activeElement.ariaLabel).to.equal('Message')
    server.set({ timers: [] })
    await until(() => status().unread === 0 && !status().active)
  })
})
