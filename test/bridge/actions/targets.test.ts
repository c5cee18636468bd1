import { expect } from 'chai'
import { closeSites } from '../support/site.ts'
import { openPage, targetsIn } from './support.ts'

afterEach(closeSites)

const button = '<button onclick="window.pressed = true">Delete</button>'

describe('an action is refused where its target', () => {
  const veil = '<div style="position: fixed; inset: 0"></div>'
  const cases = {
    'is gone': [(target) => target.remove(), /is not on this page/],
    'was replaced by its like': [(target) => target.replaceWith(target.cloneNode(true)), /is not on this page/],
    'was renamed': [(target) => target.append(' all'), /is named "Delete all" now/],
    'is hidden': [(target) => target.setAttribute('hidden', ''), /not visible/],
    'is disabled': [(target) => target.setAttribute('aria-disabled', 'true'), /is disabled/],
    'is covered': [(target) => target.insertAdjacentHTML('afterend', veil), /is covered/],
    'lies behind a modal dialog': [(target) => target.nextElementSibling.showModal(), /is covered/],
  }
  for (const [what, [change, reason]] of Object.entries(cases)) {
    it(what, async () => {
      const page = await openPage(`${button}<dialog></dialog>`)
      expect(await page.inspect('press', page.target('Delete'))).to.include({ status: 'ok' })
      change(page.$('button'))
      await page.refuses('press', page.target('Delete'), reason)
      expect(page.site.window.pressed).to.equal(undefined)
    })
  }

  const layouts = {
    'table row': `<table><tr><td id="who">Ann<td>${button}</table>`,
    'row of plain elements': `<div><div><span id="who">Ann</span><span>${button}</span></div></div>`,
    'row of fields': `<div><input id="who" value="Ann">${button}</div><div><input value="Cy">${button}</div>`,
    'row of a to-do list': `<h1>To do</h1><ul><li><input type="checkbox"><label id="who">Ann</label>${button}</ul>`,
    'row of buttons': `<ul><li><button id="who">Ann</button>${button}</ul>`,
    'part of a flat page': `<main><h2>Cy</h2><p>First</p><h2 id="who">Ann</h2>${button}</main>`,
    'detail pane': `<section><h2 id="who">Ann</h2><form><input aria-label="Note">${button}</form></section>`,
  }
  for (const [layout, html] of Object.entries(layouts)) {
    it(`was recycled for another ${layout}`, async () => {
      const page = await openPage(html)
      const stale = page.target('Delete')
      expect(await page.inspect('press', stale)).to.include({ words: 'Ann' })
      page.$('#who')[layout === 'row of fields' ? 'value' : 'textContent'] = 'Bob'
      await page.refuses('press', stale, /may no longer mean the same/)

      // Reading again gives a new ref, and does not revive the old one.
      await page.read()
      expect(await page.inspect('press', page.target('Delete'))).to.include({ words: 'Bob' })
      await page.refuses('press', stale, /may no longer mean the same/)
      expect(page.site.window.pressed).to.equal(undefined)
    })
  }

  it('is a button in a section of a pane that shows another record now', async () => {
    const page = await openPage(`<div><h2 id="who">Ann</h2><section><h3>Danger zone</h3>${button}</section></div>`)
    page.$('#who').textContent = 'Bob'
    await page.refuses('press', page.target('Delete'), /may no longer mean the same/)
  })

  it('is a link that leads elsewhere now', async () => {
    const page = await openPage('<a href="/orders/1">Open</a>')
    page.$('a').href = '/orders/2'
    await page.refuses('click', page.target('Open'), /may no longer mean the same/)
  })
})

describe('a ref', () => {
  it('stays the same from read to read, and while a clock in its row ticks', async () => {
    const page = await openPage(`<ul><li>Ann <time>1 s ago</time> ${button}</ul>`)
    const before = page.target('Delete')
    page.$('time').textContent = '2 s ago'
    page.$('ul').insertAdjacentHTML('beforebegin', '<button>New</button>')
    await page.read()
    expect(page.target('Delete')).to.eql(before)
  })

  it('means nothing after a page load, though the new page looks the same', async () => {
    const page = await openPage(`<a href="next">Next</a>${button}`)
    const stale = page.target('Delete')
    const { result } = await page.leavesBy('click', page.target('Next'))
    expect(targetsIn(result).map(({ name }) => name)).to.eql(['Next', 'Delete'])
    await page.refuses('press', stale, /is not on this page/)
  })

  it('reaches a control that is out of view, under a sticky header, or under the chat', async () => {
    const page = await openPage(`<header style="position: fixed; inset: 0 0 auto; height: 80px"></header>
      <button>Top</button><p style="height: 2000px"></p><button>Far</button><p style="height: 2000px"></p>
      <button style="position: fixed; right: 60px; bottom: 60px">Corner</button>`)
    expect(await page.inspect('press', page.target('Far'))).to.include({ status: 'ok' })
    page.site.window.scrollBy(0, 260)
    expect(await page.inspect('press', page.target('Far'))).to.include({ status: 'ok' })
    expect(await page.inspect('press', page.target('Corner'))).to.include({ status: 'ok' })
    await page.refuses('press', page.target('Top'), /is covered/)
  })
})
