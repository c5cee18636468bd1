import { expect } from 'chai'
import { closeSites, openSite, server, sleep, tool, until } from './support/site.ts'

afterEach(closeSites)

function box(element) {
  for (const animation of element.getAnimations()) animation.finish()
  const { left, top, width, height } = element.getBoundingClientRect()
  return [left, top, width, height]
}

describe('any host page', () => {
  it('may have a strict CSP with a nonce and Trusted Types', async () => {
    const policy = `default-src 'none'; style-src 'self'; script-src 'nonce-test'; frame-src ${server}; require-trusted-types-for 'script'`
    const site = await openSite({ headers: { 'content-security-policy': policy } })
    expect(box(site.find('button'))).to.eql([704, 504, 56, 56])
    await site.open()
    expect(box(site.find('iframe'))).to.eql([360, 20, 400, 540])
    expect([...site.seen.violations, ...site.seen.uncaught]).to.eql([])
    expect(site.requests().filter((url) => !url.startsWith(server))).to.eql([])
  })

  it('may have hostile CSS', async () => {
    const head = `<style>
      html { font-size: 40px }
      html > :not(body), button, iframe { display: none !important; transform: scale(3) !important; visibility: hidden !important }
    </style>`
    const site = await openSite({ head })
    expect(site.shows('button')).to.equal(true)
    expect(box(site.find('button'))).to.eql([704, 504, 56, 56])
  })

  it('may replace its body without touching the chat', async () => {
    const site = await openSite()
    const widget = await site.open()
    site.document.body = site.document.createElement('body')
    await sleep(300)
    expect(site.shows('iframe')).to.equal(true)
    expect(site.links).to.eql([])
    site.pagehand.send('Still there?')
    await widget.hears('send')
  })

  it('may replace everything, and gets one open chat back', async () => {
    const site = await openSite()
    const before = await site.open()
    site.document.documentElement.innerHTML = '<head></head><body>New</body>'
    const after = await site.link()
    expect(after.host).to.eql(before.host)
    expect(site.document.querySelectorAll('pagehand-chat')).to.have.length(1)
    site.pagehand.send('Still there?')
    await after.hears('send')
  })

  it('may have its storage blocked', async () => {
    const head = `<script>
      for (const name of ['localStorage', 'sessionStorage'])
        Object.defineProperty(window, name, { get() { throw new DOMException('Blocked', 'SecurityError') } })
    </script>`
    const site = await openSite({ head })
    site.pagehand.registerTool(tool('save', { execute: () => 'saved' }))
    const widget = await site.open()
    expect(await widget.run('save')).to.eql({ status: 'done', result: '"saved"' })
    await widget.bridge.keep('token', 'first')
    expect(await widget.bridge.kept('token')).to.equal('first')
    expect(site.seen.uncaught).to.have.length(0)
  })

  it('gains one global, and has nothing patched or moved', async () => {
    const site = await openSite({ script: '', body: '<main>Orders</main>' })
    const { window, document } = site
    const look = () => [
      window.fetch,
      window.history.pushState,
      document.documentElement.scrollHeight,
      document.body.outerHTML,
    ]
    const [globals, before] = [Object.keys(window), look()]

    const script = Object.assign(document.createElement('script'), { src: `${server}/bridge.js` })
    script.dataset.portal = site.portal
    document.head.append(script)
    await until(() => site.pagehand)
    await site.open()
    expect(Object.keys(window).filter((name) => !globals.includes(name))).to.eql(['pagehand'])
    expect(look()).to.have.ordered.members(before)
  })

  it('is left with no listener by destroy(), and goes on as the same tab when started again', async () => {
    const head = `<script>
      var added = []
      const add = EventTarget.prototype.addEventListener
      EventTarget.prototype.addEventListener = function (type, listener, options) {
        if ([window, document, visualViewport, window.navigation, document.modelContext].includes(this ?? window))
          added.push({ type, signal: options?.signal })
        add.call(this ?? window, type, listener, options)
      }
    </script>`
    const site = await openSite({ head })
    site.pagehand.registerTool(tool('save'))
    const before = await site.open()
    await before.run('save')
    site.pagehand.destroy()
    expect(site.window.added).to.have.length.above(5)
    expect([...site.window.added].filter(({ signal }) => !signal?.aborted)).to.eql([])
    expect(site.document.querySelector('pagehand-chat')).to.equal(null)
    expect(site.pagehand).to.equal(undefined)

    const { createPagehand } = await site.window.eval(`import('${server}/index.js')`)
    createPagehand({ server, portal: site.portal })
    expect((await site.link()).host).to.eql(before.host)
  })
})

describe('the launcher', () => {
  it('takes its place, stacking and words from the script tag', async () => {
    const attributes = `data-position="left" data-offset-x="0" data-offset-y="100" data-z-index="5" data-open-text="Hilfe" data-frame-text="Gespräch"`
    const body =
      '<aside style="position: fixed; left: 0; bottom: 130px; width: 99px; height: 99px; z-index: 6"></aside>'
    const site = await openSite({ attributes, body })
    expect(box(site.find('[aria-label="Hilfe"]'))).to.eql([0, 424, 56, 56])
    expect(site.document.elementFromPoint(28, 440).localName).to.equal('aside')
    expect(site.document.elementFromPoint(28, 470).localName).to.equal('pagehand-chat')
    await site.open()
    expect(site.find('iframe').title).to.equal('Gespräch')
  })

  for (const [color, icon] of [
    ['#ffe100', 0],
    ['#808080', 0],
    ['#0b3d91', 255],
  ]) {
    it(`has a readable icon on ${color}`, async () => {
      const site = await openSite({ attributes: `data-color="${color}"` })
      const canvas = new OffscreenCanvas(1, 1).getContext('2d')
      canvas.fillStyle = getComputedStyle(site.find('button'), '::before').borderTopColor
      canvas.fillRect(0, 0, 1, 1)
      expect([...canvas.getImageData(0, 0, 1, 1).data]).to.eql([icon, icon, icon, 255])
      expect((await site.open()).host.color).to.equal(color)
    })
  }

  it('catches no other click once the chat is closed', async () => {
    const site = await openSite()
    await site.open()
    expect(site.document.elementFromPoint(600, 300).localName).to.equal('pagehand-chat')
    site.pagehand.close()
    await until(() => site.document.elementFromPoint(600, 300).localName === 'html')
  })

  it('hands the focus to the chat, and gets it back', async () => {
    const site = await openSite()
    const { bridge } = await site.open()
    expect(site.find('iframe').getRootNode().activeElement).to.equal(site.find('iframe'))
    await bridge.close()
    expect(site.find('iframe').getRootNode().activeElement).to.equal(site.find('button'))
  })

  it("may be the site's own", async () => {
    const site = await openSite({ attributes: 'data-launcher="none"', body: '<button id="help">Help</button>' })
    expect(site.shows('button')).to.equal(false)
    site.document.querySelector('#help').focus()
    await (await site.open()).bridge.close()
    expect(site.document.activeElement.id).to.equal('help')
  })
})

describe('the frame', () => {
  it("fills a phone's screen, and the part of it that the keyboard leaves", async () => {
    const site = await openSite({ width: 390 })
    await site.open()
    expect(box(site.find('iframe'))).to.eql([0, 0, 390, 580])

    const { visualViewport } = site.window
    Object.defineProperties(visualViewport, { height: { value: 300 }, offsetTop: { value: 120 } })
    visualViewport.dispatchEvent(new Event('resize'))
    expect(box(site.find('iframe'))).to.eql([0, 120, 390, 300])
  })

  it('fills a container, also one that comes late, and stays open', async () => {
    const site = await openSite({ attributes: 'data-container="#help"', width: 390 })
    site.document.body.innerHTML = '<div id="help" style="width: 300px; height: 400px"></div>'
    const { host, bridge } = await site.link()
    expect(host).to.include({ open: true, inline: true })
    await bridge.close()
    await until(() => site.shows('iframe'))
    expect(box(site.find('iframe'))).to.eql([8, 8, 300, 400])
    expect(site.shows('button')).to.equal(false)
  })
})

describe('the link', () => {
  it('is not given to another frame, even one of the same server', async () => {
    const site = await openSite()
    const widget = await site.open()
    site.document.body.innerHTML = `<iframe src="${server}/widget/${site.portal}"></iframe>`
    await sleep(500)
    expect(site.links).to.eql([])
    expect((await widget.bridge.host()).open).to.equal(true)
  })

  it('is not given to its own frame once that has gone to another origin', async () => {
    const site = await openSite()
    const widget = await site.open()
    const elsewhere = `<script>parent.postMessage('pagehand:hello', '*'); parent.spoke = true</script>`
    site.find('iframe').srcdoc = elsewhere
    await until(() => site.window.spoke)
    await sleep(100)
    // A new port would have closed this one.
    expect((await widget.bridge.host()).open).to.equal(true)
  })

  it('reaches the methods of the bridge, and nothing behind them', async () => {
    const site = await openSite()
    const { bridge } = await site.open()
    bridge.constructor.prototype.polluted = true
    bridge.page = null
    const reached = [bridge.close.constructor('return 1'), bridge.toString(), bridge.host.name]
    expect(await Promise.race([...reached, sleep(300).then(() => 'silence')])).to.equal('silence')
    expect(site.window.Object.prototype).not.to.have.property('polluted')
    expect(await bridge.page()).to.include({ title: 'Shop' })
  })
})
