import { expect } from 'chai'
import { closeSites, sleep, until } from '../support/site.ts'
import { openPage, targetsIn } from './support.ts'

afterEach(closeSites)

describe('click', () => {
  it('refuses all that is not known to be harmless, and names press', async () => {
    const doubtful = [
      '<a href="/session">Sign out</a>',
      '<a href="/users/sign_out">Bye</a>',
      '<a href="/%256Cogout">Bye</a>',
      '<a href="/konto">Abmelden</a>',
      '<a href="/orders/1" data-method="delete">Go</a>',
      '<a href="/orders/1" data-turbo-method="post">Go</a>',
      '<a href="/orders/1" hx-delete="/orders/1">Go</a>',
      '<a href="/orders/1" onclick="return false">Go</a>',
      '<a href="/orders/1/deleteOrder">Go</a>',
      '<a href="/deleteuser.php?id=1">Go</a>',
      '<a href="/tickets/1/close">Go</a>',
      '<a href="/x/1"><i class="fa fa-trash" style="padding: 8px"></i></a>',
      '<a href="/x/1" aria-label="Order 1">Delete</a>',
      '<button role="switch" aria-expanded="false">Go</button>',
      '<a href="/index.php?action=x">Go</a>',
      '<a href="/join?token=abc">Go</a>',
      '<a href="/out?to=https%3A%2F%2Fother.test">Go</a>',
      '<a href="/invoice.pdf">Go</a>',
      '<a href="https://other.test/">Go</a>',
      '<a href="mailto:a@shop.test">Go</a>',
      '<a href="javascript:go()">Go</a>',
      '<a href="#">Go</a>',
      '<a href="#nowhere">Go</a>',
      '<a href="/orders" role="button">Go</a>',
      '<a href="/logout" role="tab">Go</a>',
      '<button>Go</button>',
      '<button aria-expanded="false">Delete</button>',
      '<form><button aria-expanded="false">Go</button></form>',
      '<input type="checkbox" aria-label="Go">',
      '<div data-pagehand="destructive"><a href="/orders" data-pagehand="write">Go</a></div>',
    ]
    const page = await openPage(doubtful.join(' '))
    let clicks = 0
    page.site.document.addEventListener('click', () => clicks++, true)
    const targets = targetsIn(page.outline)
    expect(targets).to.have.length(doubtful.length)
    for (const target of targets) await page.refuses('click', target, /Use press/)
    expect(clicks).to.equal(0)
  })

  it('takes a plain link, a tab, a disclosure, and what the page marks as write', async () => {
    const page = await openPage(`<a href="/orders?page=2">Orders</a> <a href="#end">Down</a> <a href="#/cart">Cart</a>
      <button role="tab">Details</button> <a href="#" aria-expanded="false">Menu</a>
      <button data-pagehand="write">Remove filter</button>
      <details id="end"><summary>More</summary>Free returns</details>`)
    for (const target of targetsIn(page.outline)) {
      expect(await page.inspect('click', target), target.name).to.include({ status: 'ok' })
    }
    expect(await page.does('click', page.target('More'))).to.equal(
      'Clicked [7] "More".\nNew or changed on the page:\n  [7] button "More" expanded\n  Free returns',
    )
  })

  it("reports a router's new page", async () => {
    const page = await openPage('<a href="cart">Cart</a><main></main>')
    page.$('a').addEventListener('click', (event) => {
      event.preventDefault()
      page.site.window.history.pushState(null, '', 'cart')
      setTimeout(() => page.$('main').append('Your cart is empty'), 300)
    })
    expect(await page.does('click', page.target('Cart'))).to.match(/The address changed.*Your cart is empty/s)
  })
})

describe('leaving a half-filled form', () => {
  const form = `<a href="next">Next</a> <a href="#end">Down</a><input type="search" aria-label="Find">
    <form id="end"><input aria-label="Name" value="Ann"><input type="checkbox" aria-label="Gift"></form>
    <div role="switch" aria-checked="false" onclick="this.ariaChecked = true">Express</div>`
  const ways = {
    'by the visitor': (page) => Object.assign(page.$('form input'), { value: 'Bo' }),
    'with a tick': (page) => page.$('[type=checkbox]').click(),
    'in a field that a framework controls': (page) =>
      Object.defineProperty(page.$('form input'), 'value', { value: 'Ann' }),
    'by the agent': (page) => page.does('fill_form', page.fields({ Express: true })),
  }
  for (const [way, fill] of Object.entries(ways)) {
    it(`is refused by click and navigate, when it was filled ${way}`, async () => {
      const page = await openPage(form)
      page.$('[type=search]').value = 'bell'
      expect(await page.inspect('click', page.target('Next'))).to.include({ status: 'ok' })
      await fill(page)
      await page.refuses('click', page.target('Next'), /unsaved input.*Use press/)
      await page.refuses('navigate', { url: 'next' }, /unsaved input.*Use press/)
      expect(await page.inspect('click', page.target('Down'))).to.include({ status: 'ok' })
      expect(await page.inspect('press', page.target('Next'))).to.include({ status: 'ok' })
    })
  }
})

describe('press', () => {
  it('waits for a slow answer, and tells what came and went', async () => {
    const page = await openPage('<main><p>Not saved</p><button>Save</button></main>')
    page.$('button').onclick = async () => {
      page.$('main').ariaBusy = true
      await sleep(2_000)
      page.$('main').ariaBusy = false
      page.$('p').textContent = 'Saved'
    }
    expect(await page.does('press', page.target('Save'))).to.match(
      /changed on the page:\n {2}Saved\nNo longer.*\n {2}Not saved/,
    )
  })

  it('claims nothing where nothing happened', async () => {
    const page = await openPage('<button>Save</button>')
    expect(await page.does('press', page.target('Save'))).to.include('Nothing on the page changed')
  })

  it('fails where the browser holds the form back', async () => {
    const page = await openPage('<form><input aria-label="Town" required><button>Save</button></form>')
    expect((await page.run('press', page.target('Save'))).error).to.match(/did not submit the form.\n"Town": ".+"/)
  })

  it('is reported by the next page, where it leads to one', async () => {
    const page = await openPage(
      '<form action="slow"><input type="search" name="q" aria-label="Find" value="bell"></form>',
    )
    const { status, result } = await page.leavesBy('press', page.target('Find'))
    expect([status, page.site.window.location.search]).to.eql(['done', '?q=bell'])
    expect(result).to.match(/^Pressed \[1\] "Find".\nThen this page loaded:\npage "Shop"/)
  })
})

describe('navigate', () => {
  it("goes to the portal's own origins only, and to nothing that sounds like a deed", async () => {
    const page = await openPage('')
    const foreign = [
      'https://other.test/',
      '//other.test',
      '/\\other.test',
      'javascript:1',
      `blob:${location.origin}/1`,
    ]
    for (const url of foreign) await page.refuses('navigate', { url }, /goes only to/)
    for (const url of ['/logout', '/a/1/delete', '/go?next=//other.test'])
      await page.refuses('navigate', { url }, /Use press/)
    expect(await page.leavesBy('navigate', { url: 'next' })).to.include({ status: 'done' })
    expect(page.site.window.location.pathname).to.match(/\/next$/)
  })
})

describe('an address that the page links to', () => {
  it('is not opened by navigate where the link itself would need a card', async () => {
    const page = await openPage(`<a href="/bye">Sign out</a> <a href="/x/1" data-pagehand="destructive">Go</a>
      <a href="/orders/1">Order</a> <a href="/orders/1" data-method="delete">Delete</a>`)
    for (const url of ['/bye', '/x/1']) await page.refuses('navigate', { url }, /link to it may change/)
    expect(await page.inspect('navigate', { url: '/orders/1' })).to.include({ status: 'ok' })
  })
})

describe('the visitor', () => {
  const texts = { acting: 'At work', stop: 'Stop' }

  it('sees the target of an open card, until it closes', async () => {
    const page = await openPage('<p style="height: 2000px"></p><button>Save</button>')
    void page.bridge.attend({ texts, open: page.call('press', page.target('Save')) })
    const ring = (await until(() => page.site.find('.ring'))).getBoundingClientRect()
    const { x, y } = page.$('button').getBoundingClientRect()
    expect(y).to.be.below(580)
    expect([x - ring.x, y - ring.y].map(Math.round)).to.eql([4, 4])
    void page.bridge.attend({ texts })
    await until(() => !page.site.find('.ring'))
  })

  it('can stop the agent from the page while the chat is closed', async () => {
    const page = await openPage('')
    const stopped = page.bridge.attend({ texts })
    await until(() => page.site.shows('.acting'))
    expect(page.site.shows('.banner')).to.equal(false)
    page.site.pagehand.close()
    await until(() => page.site.shows('.banner button'))
    page.site.find('.banner button').click()
    expect(await stopped).to.equal(true)
    void page.bridge.attend()
    await until(() => !page.site.shows('.overlay'))
  })
})
