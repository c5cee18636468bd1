import { expect } from 'chai'
import { sleep, until } from './support/wait.ts'
import { mount } from './support/widget.ts'

const reply = (text, state = 'done') => ({ kind: 'reply', state, text })
const working = { activity: { status: 'working' } }
const fromEnd = (log) => log.scrollHeight - log.scrollTop - log.clientHeight

describe('the chat', () => {
  it('sends a message, streams the reply, and stops it', async () => {
    const widget = await mount()
    const { server } = widget
    await widget.shows('How can I help?')
    await widget.say('  Where is my order? ')
    expect(await widget.command('send')).to.eql({ text: 'Where is my order?' })

    server.set(working)
    const id = server.add(reply('', 'writing'))
    await widget.find('img', 'Working…')
    server.write(id, 'It has **shi')
    await widget.shows('It has shi')
    expect(widget.document.getAnimations()).to.eql([])

    await widget.click('Stop')
    await widget.command('stop')
    server.finish(id, 'stopped')
    server.set({ activity: { status: 'idle' } })
    await until(() => !widget.has('button', 'Stop'))
    await widget.shows('Stopped')
    expect(widget.text().match(/Where is my order/g)).to.have.length(1)
  })

  it('sends on Enter, but not with Shift or from an input method', async () => {
    const widget = await mount()
    const field = await widget.fill('Message', 'にほん')
    for (const init of [{ shiftKey: true }, { isComposing: true }, { keyCode: 229 }]) widget.press('Enter', init)
    await sleep(50)
    expect(field.value).to.equal('にほん')
    widget.press('Enter')
    widget.press('Enter')
    await until(() => widget.server.entries.length > 0)
    await sleep(100)
    expect(widget.server.sent('send')).to.have.length(1)
  })

  it('greets, and sends a suggested prompt', async () => {
    const widget = await mount(({ portal }) => {
      Object.assign(portal, { greeting: { default: 'Ask **us**.' }, prompts: { default: ['Opening hours?'] } })
    })
    await widget.shows('Ask us.')
    await widget.click('Opening hours?')
    expect(await widget.command('send')).to.eql({ text: 'Opening hours?' })
    await until(() => !widget.text().includes('Ask us.'))
    expect(widget.document.activeElement.ariaLabel).to.equal('Message')
  })

  it('offers to retry only the last reply, and none that follows a change', async () => {
    const widget = await mount(({ server }) => {
      server.add({ kind: 'message', text: 'Hi', command: 'a' })
      server.add(reply('Hello.'))
      server.add({ kind: 'message', text: 'Look', command: 'b' })
      server.addCall({ state: 'done', class: 'read' })
      server.add(reply('Looked.'))
    })
    await widget.click('Retry reply')
    expect(await widget.command('retry')).to.eql({ entry: 5 })
    widget.server.update(4, { class: 'write' })
    await until(() => !widget.has('button', 'Retry reply'))
    expect(widget.all('button', 'Copy reply')).to.have.length(2)
  })

  it('gives the composer the direction of its draft', async () => {
    const widget = await mount()
    expect((await widget.fill('Message', 'أين طلبي A-1042؟')).matches(':dir(rtl)')).to.equal(true)
    expect((await widget.fill('Message', 'Where is it?')).matches(':dir(rtl)')).to.equal(false)
  })

  it('announces a failure once', async () => {
    const widget = await mount()
    const failed = { activity: { status: 'failed', failure: 'timeout' } }
    widget.server.set(failed)
    const alert = await widget.find('alert')
    widget.server.set(failed)
    await sleep(100)
    expect(widget.all('alert')).to.eql([alert])
    expect(alert.textContent).to.include('took too long')
  })

  it('gives each message its own direction', async () => {
    const widget = await mount(({ server }) => {
      server.add({ kind: 'message', text: 'أين طلبي A-1042؟', command: 'c' })
      server.add(reply('On its way.'))
    })
    await widget.shows('On its way.')
    const paragraphs = [...(await widget.find('log')).querySelectorAll('p')]
    expect(paragraphs.map((p) => p.matches(':dir(rtl)'))).to.eql([true, false])
  })

  it('offers Continue after a pause, and Retry after a failure', async () => {
    const widget = await mount(({ server }) => server.set({ activity: { status: 'paused' } }))
    await widget.shows('Paused')
    await widget.click('Continue')
    await widget.command('resume')
    widget.server.set({ activity: { status: 'failed', failure: 'timeout' } })
    await widget.shows('took too long')
    await widget.click('Retry')
    await widget.command('resume', 1)
  })

  it('shows each call with its state and cause', async () => {
    const widget = await mount(({ server }) => {
      server.addCall({ state: 'not-run', cause: 'mode' })
      server.addCall({ state: 'done', runsIn: 'chat', isBuiltIn: true, tool: 'get_current_time', title: 'time' })
      server.addCall({ state: 'unknown', cause: 'interrupted', tool: 'find_tools', title: 'A site’s own' })
    })
    await widget.shows('Not run')
    expect(widget.text().replace(/\s+/g, ' ')).to.include(
      'Move a delivery Not run Left out by the mode. Check the time Done A site’s own Outcome unknown It was interrupted. Check whether',
    )
  })

  it('touches nothing but the reply’s open end while it streams', async () => {
    const widget = await mount(({ server }) => server.add(reply('An earlier one.')))
    const id = widget.server.add(reply('', 'writing'))
    widget.server.write(id, 'Settled.\n\nOpen')
    await widget.shows('Open')
    await until(() => widget.server.head.readTo > 0)
    const touched = new Set()
    new MutationObserver((records) => {
      for (const { target } of records) touched.add(target)
    }).observe(widget.document.body, { subtree: true, childList: true, characterData: true, attributes: true })
    widget.server.write(id, ' end')
    await widget.shows('Open end')
    expect([...touched].map((node) => node.textContent)).to.eql(['Open end'])
  })

  it('follows a reply until the visitor scrolls up, and again on request', async () => {
    const widget = await mount()
    const log = await widget.find('log')
    const id = widget.server.add(reply('', 'writing'))
    widget.server.write(id, 'Line.\n\n'.repeat(40))
    await until(() => log.scrollTop > 0 && fromEnd(log) < 2)

    log.scrollTop -= 30
    const place = log.scrollTop
    widget.server.write(id, `${'More.\n\n'.repeat(10)}Last`)
    await widget.shows('Last')
    await sleep(100)
    expect(log.scrollTop).to.equal(place)

    await widget.click('Jump to latest')
    widget.server.write(id, `${'\n\nMore.'.repeat(10)} Finally`)
    await widget.shows('Finally')
    await until(() => fromEnd(log) < 2)
  })

  it('loads older entries without moving what is on screen', async () => {
    const widget = await mount(({ server }) => {
      for (let n = 1; n <= 100; n++) server.add(reply(`Number ${n}.`))
    })
    const log = await widget.find('log')
    await until(() => log.scrollTop > 0)
    const first = log.querySelector('p')
    log.scrollTop = 20
    const { top } = first.getBoundingClientRect()
    await widget.shows('Number 41.')
    await sleep(100)
    expect(first.getBoundingClientRect().top).to.be.closeTo(top, 1)
    expect(widget.text()).not.to.include('Number 40.')
  })

  it('announces a reply and a card once each, and no history', async () => {
    const widget = await mount((widget) => {
      widget.prelude = 'delete Element.prototype.ariaNotify'
      widget.server.add(reply('Old news.'))
    })
    const { server } = widget
    const id = server.add(reply('', 'writing'))
    server.write(id, 'Hello ')
    server.write(id, '**there**')
    server.finish(id)
    server.update(id, {})
    server.addCall({ state: 'asking' })
    const region = widget.document.querySelector('[aria-live=polite]')
    await until(() => region.textContent.includes('Approval'))
    expect([...region.children].map((line) => line.textContent)).to.eql([
      'Hello there',
      'Approval needed: Move a delivery',
    ])
    expect((await widget.find('log')).ariaLive).to.equal('off')
  })

  it('closes a sheet on Escape, gives the focus back, and then closes itself', async () => {
    const widget = await mount()
    await widget.click('Tools')
    await until(() => widget.document.activeElement.ariaLabel === 'Back to chat')
    widget.press('Escape')
    await until(() => widget.document.activeElement.ariaLabel === 'Tools')
    expect(widget.told('close')).to.have.length(0)
    widget.press('Escape')
    await widget.click('Close chat')
    await until(() => widget.told('close').length === 2)
  })

  it('cannot be closed where it is a part of the page', async () => {
    const widget = await mount(({ host }) => Object.assign(host, { inline: true }))
    await widget.find('button', 'Tools')
    expect(widget.has('button', 'Close chat')).to.equal(false)
  })

  it('keeps text readable with any accent', async () => {
    const widget = await mount(({ server, portal }) => {
      portal.accent = '#ffe600'
      server.add({ kind: 'message', text: 'Hi', command: 'c' })
      server.add(reply('[Link](https://x.test)'))
    })
    await widget.shows('Link')
    const root = widget.document.documentElement
    const styleOf = (selector) => widget.window.getComputedStyle(widget.document.querySelector(selector))
    expect(styleOf('[role=log] p').backgroundColor).to.equal('rgb(255, 230, 0)')
    for (const scheme of ['light', 'dark']) {
      for (const accent of ['#ffe600', '#000', '#fff', '#777', '#f00', '#0f0', '#00f', '#0aa', '#e91e63']) {
        root.style.cssText = `color-scheme: ${scheme}; --accent: ${accent}`
        const bubble = styleOf('[role=log] p')
        expect(contrast(bubble.color, bubble.backgroundColor), accent).to.be.above(4.5)
        expect(contrast(styleOf('a').color, styleOf('html').backgroundColor), `${accent} ${scheme}`).to.be.above(4.5)
      }
    }
  })
})

/** As WCAG defines it. */
function contrast(...colors) {
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })
  const luminances = colors.map((color) => {
    canvas.fillStyle = color
    canvas.fillRect(0, 0, 1, 1)
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map((byte) =>
      byte <= 10 ? byte / 255 / 12.92 : ((byte / 255 + 0.055) / 1.055) ** 2.4,
    )
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05
  })
  return Math.max(...luminances) / Math.min(...luminances)
}
