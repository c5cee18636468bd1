import { expect } from 'chai'
import { closeSites } from '../support/site.ts'
import { openPage, targetsIn, times } from './support.ts'

afterEach(closeSites)

const uuid = '7d1c1b0e-9a55-4a8e-8a4b-3f0c2d9e6b11'

const secretFields = {
  Word: '<input type="password" aria-label="Word" value="hunter2">',
  Shown: '<input autocomplete="current-password" aria-label="Shown" value="hunter2">',
  Number: '<input autocomplete="cc-number" aria-label="Number" value="hunter2">',
  Code: '<input autocomplete="one-time-code" aria-label="Code" value="hunter2">',
  Back: '<input name="cardCvc" aria-label="Back" value="hunter2">',
  'Verification code': '<label>Verification code <input value="hunter2"></label>',
  Dots: '<input style="-webkit-text-security: disc" aria-label="Dots" value="hunter2">',
  Salary: '<textarea data-pagehand="mask" aria-label="Salary">hunter2</textarea>',
}

describe('a secret field', () => {
  it('is listed without its value, whether that was typed or set by attribute, and cannot be filled', async () => {
    const page = await openPage(Object.values(secretFields).join('<br>'))
    for (const field of page.site.document.querySelectorAll('input, textarea')) field.value = 'hunter3'
    await page.read()
    expect(await page.does('find_on_page', { query: 'hunter3' })).to.match(/^Nothing/)
    for (const name of Object.keys(secretFields)) {
      expect(page.outline).to.include(`"${name}" secret filled`)
      await page.refuses('fill_form', page.fields({ [name]: 'x' }), /is secret/)
    }
    expect(page.said.join()).not.to.include('hunter')
  })

  it('stays secret when "show password" makes it a plain one', async () => {
    const page = await openPage(`<input type="password" aria-label="Word" value="hunter2">
      <button onclick="this.previousElementSibling.type = 'text'">Show</button>`)
    await page.does('press', page.target('Show'))
    await page.read()
    expect(page.said.join()).not.to.include('hunter')
  })

  it('is known by what stands around it, where it was made visible before the first look', async () => {
    const fields = [
      '<div><label>Password</label><div><input placeholder="8 or more" value="hunter2"></div></div>',
      '<table><tr><td>Password<td><input value="hunter2"></table>',
      '<div><input aria-label="Current" value="hunter2"><button aria-label="Hide password"></button></div>',
      '<x-input type="password"><template shadowrootmode="open"><input value="hunter2"></template></x-input>',
      '<input name="pass1" value="hunter2">',
      '<input name="code" inputmode="numeric" value="hunter2">',
      `<fieldset><legend>Card number</legend>${times(4, () => '<input maxlength="4" value="hunter2">')}</fieldset>`,
      '<form><h2>Reset password</h2><input placeholder="Email" value="ann"></form>',
    ]
    const { outline } = await openPage(fields.join(''))
    expect(outline).to.include('value="ann"').and.not.to.include('hunter')
  })

  it('may be invisible, with its digits drawn beside it', async () => {
    const page = await openPage(`<ul><li><div><div>${times(3, (n) => `<div>${n + 6}</div>`)}</div>
      <div><input autocomplete="one-time-code" style="opacity: 0" value="789"></div></div><button>Go</button></ul>`)
    await page.inspect('press', page.target('Go'))
    expect(page.outline).to.include('secret filled')
    expect(page.outline).not.to.match(/[789]/)
    expect(page.said.join()).not.to.include('7 8 9')
  })

  it('may be a row of boxes, a digit each', async () => {
    const { outline } = await openPage(`<div>${times(6, (n) => `<input maxlength="1" size="1" value="${n}">`)}</div>`)
    expect(outline.match(/secret filled/g)).to.have.length(6)
  })

  it("reaches neither another control's name, nor a card, nor a validation message", async () => {
    const page = await openPage(`<form><ul><li>Sign in
      <label><input type="checkbox"> Keep <input id="code" type="email" autocomplete="one-time-code" value="hunter2"></label>
      <button aria-labelledby="go code" id="go">Go</button></ul></form>`)
    await page.inspect('press', page.target('Go'))
    expect((await page.run('press', page.target('Go'))).error).to.include('The visitor has to fill this in')
    expect(page.said.join()).not.to.include('hunter')
  })
})

describe('a secret in a text', () => {
  it('is hidden: a card number anywhere, and a token in a link', async () => {
    const page = await openPage(`<p>Card <b>4242 4242</b> 4242 4242, parcel 4242424242424241</p>
      <input aria-label="Note" value="378282246310005">
      <a href="/join?token=hunter2">https://shop.test/join?token=hunter2&page=2</a>
      <p>https://me:hunter2@shop.test/ and sk_live_a1B2c3D4e5F6g7H8i9J0k1L2</p>`)
    expect(page.outline).to.include('Card (hidden), parcel 4242424242424241').and.to.include('page=2')
    expect((await page.inspect('press', targetsIn(page.outline)[1])).words).to.include('/join?token=(hidden)')
    expect(page.said.join()).not.to.match(/hunter|4242 4242|3782|a1B2/)
  })

  it('is hidden where other digits stand before it, and where it has nineteen', async () => {
    const { outline } = await openPage('<p>Since 2025 4111 1111 1111 1111</p><p>6205 5000 0000 0000 004</p>')
    expect(outline).to.equal('page "Shop"\nSince 2025 (hidden)\n(hidden)')
  })

  it('cannot be typed into a plain field', async () => {
    const page = await openPage('<input aria-label="Note">')
    await page.refuses('fill_form', page.fields({ Note: 'Use 4242-4242-4242-4242' }), /is secret/)
  })
})

describe('a parameter that may be an id or a token', () => {
  const markIn = async (page) => /hidden-\w+/.exec((await page.bridge.page()).url)[0]

  it('is hidden in a link, which can still be clicked', async () => {
    const page = await openPage(`<a href="order?ref=${uuid}">https://shop.test/order?ref=${uuid}</a>`)
    const [link] = targetsIn(page.outline)
    expect((await page.inspect('press', link)).words).to.include('order?ref=(hidden)')
    page.said.push(JSON.stringify(await page.leavesBy('click', link)))
    expect(page.site.window.location.search).to.equal(`?ref=${uuid}`)
    expect(page.said.join()).not.to.include('7d1c')
  })

  it('goes back in place of its mark when the agent returns to the address', async () => {
    const page = await openPage('')
    page.site.window.history.pushState(null, '', `order?id=${uuid}`)
    const url = `order?tab=items&id=${await markIn(page)}`
    await page.inspect('navigate', { url: '#total' })
    if (page.site.window.navigation) page.site.window.history.pushState(null, '', 'elsewhere')
    expect(await page.inspect('navigate', { url })).to.include({ status: 'ok' })
    await page.leavesBy('navigate', { url })
    expect(page.site.window.location.search).to.equal(`?tab=items&id=${uuid}`)
    expect(page.said.join()).not.to.include('7d1c')
  })

  for (const joint of ['?', '#']) {
    it(`goes back after a bare ${joint}, where it has no name`, async () => {
      const page = await openPage('')
      page.site.window.history.pushState(null, '', `order${joint}${uuid}`)
      const url = `order?tab=items${joint.replace('?', '&')}${await markIn(page)}`
      await page.leavesBy('navigate', { url })
      expect(page.site.window.location.href).to.include(uuid)
      expect(page.said.join()).not.to.include('7d1c')
    })
  }

  for (const elsewhere of ['order?q=', 'search?id=']) {
    it(`does not go back at ${elsewhere}, where the page might print it`, async () => {
      const page = await openPage('')
      page.site.window.history.pushState(null, '', `order?id=${uuid}`)
      const url = elsewhere + (await markIn(page))
      await page.leavesBy('navigate', { url })
      expect(page.site.window.location.href).to.include(url)
    })
  }

  it('can be given by the agent, in the path or the query', async () => {
    const page = await openPage('')
    for (const url of [`/orders/${uuid}`, `/order?id=${uuid}`]) {
      expect(await page.inspect('navigate', { url })).to.include({ status: 'ok', words: location.origin + url })
    }
  })
})

describe('a marked region', () => {
  it('is not told by the title either', async () => {
    const page = await openPage('<h1 data-pagehand="mask">hunter2</h1>', { read: false })
    page.site.document.title = 'hunter2 | Shop'
    expect(await page.read()).to.equal('page "(hidden) | Shop"\n(hidden)')
  })

  it('shows only that it is there if masked, and not at all if ignored', async () => {
    const page =
      await openPage(`<div data-pagehand="mask"><h2>hunter2</h2><b id="a">hunter2</b><input value="hunter2"></div>
      <div data-pagehand="ignore"><button id="b">hunter2</button></div>
      <p><button aria-labelledby="a b">x</button>
      <ul><li>Pay <i data-pagehand="mask">hunter2</i> <button>To <i data-pagehand="mask">hunter2</i></button></ul>
      <select aria-label="Account"><option data-pagehand="mask">hunter2<option>Other</select>`)
    expect(page.outline.split('\n').slice(1)).to.eql([
      '(hidden)',
      '[1] button "(hidden)"',
      'Pay (hidden)',
      '[2] button "To (hidden)"',
      '[3] combobox "Account" value="(hidden)" options="Other"',
    ])
    for (const target of targetsIn(page.outline)) await page.inspect('press', target)
    await page.run('fill_form', page.fields({ Account: 'None' }))
    expect(page.said.join()).not.to.include('hunter')
  })

  it('hides the name, the state and the address of a control that is itself masked', async () => {
    const page = await openPage(`<a data-pagehand="mask" href="https://hunter2.test/" aria-label="hunter2">x</a>
      <label><input data-pagehand="mask" type="checkbox" checked> Smoker</label>`)
    expect(page.outline).to.equal('page "Shop"\n[1] link "(hidden)" secret\n[2] checkbox "Smoker" secret')
    await page.inspect('press', page.target('(hidden)'))
    expect(page.said.join()).not.to.include('hunter')
  })

  for (const mark of ['mask', 'ignore']) {
    it(`covers a modal dialog that stands under "${mark}"`, async () => {
      const page = await openPage(`<div data-pagehand="${mark}"><dialog>hunter2</dialog></div>`)
      page.$('dialog').showModal()
      expect(await page.read()).not.to.include('hunter')
    })

    it(`takes away a ref that was given before "${mark}" was set`, async () => {
      const page = await openPage('<div><input aria-label="Note"></div>')
      page.$('div').dataset.pagehand = mark
      await page.refuses('fill_form', page.fields({ Note: 'x' }), /is not on this page/)
    })
  }

  it('includes the chat itself, also where it is a part of the page', async () => {
    const { outline } = await openPage('<p>Help</p><div id="chat"></div>', { attributes: 'data-container="#chat"' })
    expect(outline).to.equal('page "Shop"\nHelp')
  })
})
