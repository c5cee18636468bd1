import { expect } from 'chai'
import { closeSites, openSite, server, sleep, tool, until } from './support/site.ts'

afterEach(closeSites)

describe('the loader', () => {
  it('asks for nothing and stores nothing until the visitor shows interest', async () => {
    const site = await openSite()
    site.pagehand.registerTool(tool('save'))
    await site.reload()
    await sleep(200)
    expect(site.requests()).to.eql([`${server}/bridge.js`])
    expect([...Object.keys(localStorage), ...Object.keys(sessionStorage)].join()).not.to.include(site.portal)
  })

  it('preloads on hover, and opens on a click', async () => {
    const site = await openSite()
    site.find('button').dispatchEvent(new PointerEvent('pointerenter'))
    const widget = await site.link()
    expect(widget.host).to.include({ open: false, language: 'en-GB' })
    expect(site.shows('iframe')).to.equal(false)

    site.find('button').click()
    expect(await widget.hears('setOpen')).to.eql(['setOpen', true, true])
    expect(site.shows('iframe[title="Chat"]')).to.equal(true)
  })

  it('runs what was queued before it, past a function that throws, and what is pushed later', async () => {
    const head = `<script>var ran = []; window.pagehand = [() => { throw new Error('mine') }, () => ran.push('early')]</script>`
    const site = await openSite({ head })
    site.pagehand.push(() => site.window.ran.push('late'))
    expect([...site.window.ran]).to.eql(['early', 'late'])
  })

  it('starts once when the script runs twice', async () => {
    const site = await openSite({ body: `<script src="${server}/bridge.js" data-portal="again"></script>` })
    expect(site.document.querySelectorAll('pagehand-chat')).to.have.length(1)
  })

  it('holds a message until the widget is there', async () => {
    const site = await openSite()
    site.pagehand.send('Where is my order?')
    const widget = await site.link()
    expect(await widget.hears('send')).to.eql(['send', 'Where is my order?'])
    expect(site.shows('iframe')).to.equal(true)
  })

  it('tells listeners of open, close, unread and call, until they stop listening', async () => {
    const site = await openSite()
    const events = []
    const stops = ['open', 'close', 'unread', 'call'].map((type) =>
      site.pagehand.on(type, (detail) => events.push([type, detail?.state ?? detail])),
    )
    const { bridge } = await site.open()
    await bridge.close()
    await bridge.status({ unread: 2, active: false })
    await bridge.notify({ id: 1, tool: 'save', class: 'write', state: 'done' })
    for (const stop of stops) stop()
    site.pagehand.open()
    expect(events.map(String)).to.eql(['open,', 'close,', 'unread,2', 'call,done'])
  })

  it('is the same as a module', async () => {
    const site = await openSite({
      portal: 'bundled',
      script: `<script type="module">
        import { createPagehand } from '${server}/index.js'
        createPagehand({ server: '${server}/', portal: 'bundled', language: 'de', color: undefined })
      </script>`,
    })
    expect((await site.open()).host.language).to.equal('de')
  })
})

describe('the next page', () => {
  it('reopens an open chat in the same tab, without taking the focus', async () => {
    const site = await openSite()
    const before = await site.open()
    await site.reload()
    const after = await site.link()
    expect(after.host).to.include({ tab: before.host.tab, open: true })
    expect(await after.hears('setOpen')).to.eql(['setOpen', true, false])
    expect(site.document.activeElement).to.equal(site.document.body)
  })

  it('wakes a closed chat only while a run or a timer is pending, and keeps the badge', async () => {
    const site = await openSite()
    const first = await site.open()
    await first.bridge.close()
    await first.bridge.status({ unread: 0, active: true })
    await site.reload()

    const second = await site.link()
    expect(second.host.open).to.equal(false)
    await second.bridge.status({ unread: 3, active: false })
    await site.reload()
    await sleep(200)
    expect(site.find('iframe')).to.equal(null)
    expect(site.find('button + span').textContent).to.equal('3')
    expect(site.find('button').getAttribute('aria-description')).to.equal('3 unread')
  })

  it('is another tab if it has a copy of the storage of one that is still open', async () => {
    const original = await openSite()
    await original.open()
    await original.reload()
    const { host } = await original.link()
    const duplicate = await openSite({ portal: original.portal })
    expect((await duplicate.link()).host.tab).not.to.equal(host.tab)
  })

  it('finishes a reset that the last page began, before it shows the chat', async () => {
    const site = await openSite()
    const first = await site.open()
    await first.bridge.keep('token', 'first')
    first.port.close()
    void site.pagehand.reset()
    await site.reload()

    const second = await site.link()
    await second.hears('setOpen')
    expect(second.heard[0]).to.eql(['reset'])
    expect(await second.bridge.kept('token')).to.equal(undefined)
  })

  it('keeps the token for a frame that cannot', async () => {
    const site = await openSite()
    await (await site.open()).bridge.keep('token', 'first')
    await site.reload()
    expect(await (await site.link()).bridge.kept('token')).to.equal('first')
  })

  it('follows the tab when it comes back from the back/forward cache', async () => {
    const site = await openSite()
    const widget = await site.open()
    site.window.dispatchEvent(new PageTransitionEvent('pagehide', { persisted: true }))
    const elsewhere = await openSite({ portal: site.portal })
    await (await elsewhere.link()).bridge.close()
    elsewhere.pagehand.destroy()

    site.window.dispatchEvent(new PageTransitionEvent('pageshow', { persisted: true }))
    await widget.hears('pageChanged')
    expect(site.shows('iframe')).to.equal(false)
    expect((await widget.bridge.host()).tab).to.equal(widget.host.tab)
  })
})

describe('a chat that cannot load', () => {
  it('tells the developer what the server says, tells the visitor, and can be tried again', async () => {
    const site = await openSite({ portal: 'refused' })
    const errors = []
    site.pagehand.on('error', ({ message }) => errors.push(message))
    site.find('button').click()
    await until(() => errors.length === 1)
    expect(errors[0]).to.equal(`Pagehand: Add ${location.origin} to origins`)
    expect(site.seen.error[0]).to.include(errors[0])
    expect(site.find('iframe')).to.equal(null)
    expect(site.find('[role=alert]').textContent).to.include('unavailable')

    site.find('button').click()
    await until(() => errors.length === 2)
  })

  it('names frame-src when the page itself blocks the frame', async () => {
    const site = await openSite({ headers: { 'content-security-policy': "frame-src 'none'" } })
    site.pagehand.open()
    expect(await until(() => site.seen.error[0])).to.include('frame-src')
    expect(site.shows('button')).to.equal(true)
  })

  it('names the file when the server does not have it', async () => {
    const site = await openSite({
      script: `<script type="module">
        import { createPagehand } from '${server}/index.js'
        createPagehand({ server: '${server}/elsewhere', portal: 'missing' }).open()
      </script>`,
    })
    expect(await until(() => site.seen.error[0])).to.include('/elsewhere/bridge/frame.js')
    expect(site.shows('[role=alert]')).to.equal(true)
    expect(site.seen.uncaught).to.have.length(0)
  })
})
