import { expect } from 'chai'
import { closeSites } from '../support/site.ts'
import { openPage } from './support.ts'

afterEach(closeSites)

/**
 * A controlled input, as React has it: a wrapper on `value` hides writes from the change handler, which listens at
 * the root, and the next tick puts the app's state back in the field.
 */
function control(input, accept = (text) => text) {
  const native = Object.getOwnPropertyDescriptor(Object.getPrototypeOf(input), 'value')
  const app = { state: '', seen: '' }
  Object.defineProperty(input, 'value', {
    get: () => native.get.call(input),
    set(text) {
      app.seen = text
      native.set.call(input, text)
    },
  })
  input.ownerDocument.addEventListener('input', () => {
    if (input.value !== app.seen) app.state = accept(input.value)
    setTimeout(() => {
      input.value = app.state
    })
  })
  return app
}

/** Opens on `mousedown`, and draws its options at the end of the body a little later, as many libraries do. */
const combobox = (field) => `<div>${field}</div><script>
  const field = document.querySelector('[role=combobox]')
  const list = Object.assign(document.createElement('div'), { role: 'listbox' })
  const close = () => { field.ariaExpanded = false; list.remove() }
  const draw = () => setTimeout(() => {
    const towns = field.value ? ['Utrecht', 'Utrecht Oost'] : ['Delft', 'Gouda']
    list.innerHTML = towns.map((town) => '<div role="option">' + town + '</div>').join('')
    document.body.append(list)
  }, 150)
  field.onmousedown = field.oninput = () => { field.ariaExpanded = true; draw() }
  field.onkeydown = ({ key }) => key === 'Escape' && close()
  list.onclick = ({ target }) => {
    window.town = field[field.localName === 'input' ? 'value' : 'textContent'] = target.textContent
    close()
  }
</script>`

describe('fill_form', () => {
  it('fills every kind of field, with the events that listeners expect, and reads them back', async () => {
    const page =
      await openPage(`<form><input name="name" aria-label="Name"><textarea name="note" aria-label="Note"></textarea>
      <input name="day" type="date" aria-label="Day"><input name="count" type="number" aria-label="Count">
      <label><input name="gift" type="checkbox" style="opacity: 0; position: absolute"> Gift</label>
      <label><input name="news" type="checkbox" checked> News</label>
      <label><input name="ship" type="radio" value="post" checked> Post</label>
      <label><input name="ship" type="radio" value="bike"> Bike</label>
      <select name="size" aria-label="Size"><option value="s">Small<option value="l">Large</select>
      <select name="tags" aria-label="Tags" multiple><option>a<option>b<option selected>c</select>
      <div contenteditable aria-label="Card">Old <b>text</b></div></form>`)
    const heard = []
    for (const type of ['focusin', 'input', 'change', 'focusout'])
      page.$('input').addEventListener(type, () => heard.push(type))
    const values = { Name: 'Ann', Note: 'a\nb', Day: '2027-03-14', Count: 3, Gift: true, News: false, Bike: true }
    const result = await page.does('fill_form', page.fields({ ...values, Size: 'large', Tags: ['a', 'b'], Card: 'Hi' }))

    const sent = new URLSearchParams([...new FormData(page.$('form'))])
    expect(`${sent}`).to.equal('name=Ann&note=a%0Ab&day=2027-03-14&count=3&gift=on&ship=bike&size=l&tags=a&tags=b')
    expect(page.$('[contenteditable]').textContent).to.equal('Hi')
    expect(heard).to.eql(['focusin', 'input', 'change', 'focusout'])
    expect(result).to.include('"Size": "Large"').and.to.include('"News": not checked')
  })

  it("changes a controlled input's state, and accepts a value that the app tidies", async () => {
    const page = await openPage('<input aria-label="Postcode">')
    const app = control(page.$('input'), (text) => text.toUpperCase().replace(/(\d{4})/, '$1 '))
    expect(await page.does('fill_form', page.fields({ Postcode: '1011ab' }))).to.include('"1011 AB"')
    expect(app.state).to.equal('1011 AB')
  })

  for (const [what, accept] of Object.entries({
    reverts: () => '',
    'loses its point': (text) => text.replace('.', ''),
  })) {
    it(`fails where a value ${what}`, async () => {
      const page = await openPage('<input aria-label="Amount">')
      control(page.$('input'), accept)
      expect((await page.run('fill_form', page.fields({ Amount: '1.5' }))).error).to.include('not what was entered')
    })
  }

  it('accepts an amount that a mask has dressed, and not one that it has changed', async () => {
    const page = await openPage('<input aria-label="Amount">')
    let dressed = ''
    control(page.$('input'), () => dressed)
    const cases = { '$1,250.00': 'done', '1.250,00 €': 'done', '$12.50': 'failed', '12,50': 'failed' }
    for (const [shown, status] of Object.entries(cases)) {
      dressed = shown
      expect(await page.run('fill_form', page.fields({ Amount: 1250 })), shown).to.include({ status })
    }
  })

  it('makes no choice that may take effect at once and for good', async () => {
    const options = '<option>Choose<option value="x">Delete order<option data-pagehand="destructive">Zero'
    const page = await openPage(`<select aria-label="Loose">${options}</select><form id="f">
      <select aria-label="Eager" onchange="void 0">${options}</select><select aria-label="Bulk">${options}</select>
      <input type="checkbox" aria-label="Cancel plan" hx-post="/plan"><button role="combobox" aria-label="Town"></button>
      </form><button form="f" role="switch">Express</button>`)
    const cases = [{ Loose: 'x' }, { Eager: 'Delete order' }, { Bulk: 'Zero' }]
    for (const values of cases) expect((await page.run('fill_form', page.fields(values))).error).to.include('command')
    for (const values of [{ 'Cancel plan': true }, { Town: 'Delft' }, { Express: true }])
      await page.refuses('fill_form', page.fields(values), /Use press/)
    expect([...page.site.document.querySelectorAll('select')].map(({ value }) => value).join()).to.equal(
      'Choose,Choose,Choose',
    )
    await page.does('fill_form', page.fields({ Bulk: 'Delete order' }))
  })

  it('makes a choice whose name only has the word for a deed in it', async () => {
    const page = await openPage(
      '<select aria-label="Pick"><option>None<option>Mark Jones<option>Bank transfer</select>',
    )
    for (const Pick of ['Mark Jones', 'Bank transfer']) await page.does('fill_form', page.fields({ Pick }))
  })

  it("reports the page's and the browser's objections", async () => {
    const page = await openPage(`<input type="email" aria-label="Mail"><p id="why"></p>
      <input aria-label="Town" aria-describedby="why" onblur="this.ariaInvalid = true; why.append('We do not go there')">`)
    const result = await page.does('fill_form', page.fields({ Mail: 'ann', Town: 'Atlantis' }))
    expect(result)
      .to.match(/"Mail": "ann". The page objects: ".+"/)
      .and.to.include('objects: "We do not go there"')
  })

  it('refuses, before anything is entered, a value that cannot fit or a field that does more than hold one', async () => {
    const page = await openPage(`<input aria-label="Name"><input type="date" aria-label="Day">
      <input maxlength="2" aria-label="Short"><input readonly aria-label="Fixed"><input type="file" aria-label="Photo">
      <input type="checkbox" aria-label="Gift"><button role="switch">Delete my data</button><button>Pay</button>
      <input data-pagehand="destructive" aria-label="Limit">`)
    const cases = [
      [{ Day: '14 March' }, /such as 2027-03-14/],
      [{ Short: 'abc' }, /at most 2/],
      [{ Fixed: 'x' }, /read-only/],
      [{ Photo: 'x' }, /not a field/],
      [{ Gift: 'maybe' }, /true or false/],
      [{ 'Delete my data': true }, /Use press/],
      [{ Pay: true }, /not a field/],
      [{ Limit: '0' }, /destructive/],
    ]
    for (const [values, reason] of cases)
      await page.refuses('fill_form', page.fields({ Name: 'Ann', ...values }), reason)
    expect(page.$('input').value).to.equal('')
  })

  it('finds an option that an earlier field brought, and stops at one that is missing', async () => {
    const page =
      await openPage(`<select aria-label="Country" onchange="town.add(new Option('Gent'))"><option>NL<option>BE</select>
      <select id="town" aria-label="Town"><option>Delft</select><input aria-label="Name">`)
    await page.does('fill_form', page.fields({ Country: 'BE', Town: 'Gent' }))
    const { error } = await page.run('fill_form', page.fields({ Town: 'Paris', Name: 'Ann' }))
    expect(error).to.include('no option "Paris". It offers "Delft", "Gent"').and.to.include('Not tried: [3] "Name"')
  })

  it("keeps a row's refs while it types into the row, and not when typing reorders the rows", async () => {
    const row = (name) =>
      `<tr><td>${name}<td><input aria-label="Count"><td><input aria-label="Note"><td><button>Save</button>`
    const page = await openPage(`<table>${row('Bell')}${row('Lamp')}</table>`)
    await page.does('fill_form', page.fields({ Count: 2, Note: 'Red' }))
    expect(await page.inspect('press', page.target('Save'))).to.include({ words: 'Bell 2 Red' })

    page.$('input').oninput = ({ target }) => {
      page.$('td').textContent = 'Lamp'
      target.value = ''
    }
    const { error } = await page.run('fill_form', page.fields({ Count: 9, Note: 'Blue' }))
    expect(error).to.include('may no longer mean the same')
    expect(page.$('[aria-label=Note]').value).to.equal('Red')
  })

  it('enters no more once the visitor has pressed Stop', async () => {
    const page = await openPage(['A', 'B', 'C', 'D', 'E', 'F'].map((name) => `<input aria-label="${name}">`).join(''))
    const call = page.call('fill_form', page.fields({ A: 1, B: 2, C: 3, D: 4, E: 5, F: 6 }))
    page.$('input').oninput = () => page.bridge.abort(call.key)
    expect(await page.run('fill_form', call.input, call)).to.eql({ status: 'lost', cause: 'stopped' })
    await new Promise((resolve) => setTimeout(resolve, 500))
    expect(page.$('[aria-label=F]').value).to.equal('')
  })
})

describe('a combobox whose options appear elsewhere', () => {
  it('is picked from by label, and confirmed', async () => {
    const page = await openPage(combobox('<div role="combobox" tabindex="0" aria-label="Town">Choose</div>'))
    expect(await page.does('fill_form', page.fields({ Town: 'gouda' }))).to.include('"Town": "Gouda"')
    expect(page.site.window.town).to.equal('Gouda')
  })

  it('is typed into where the option is not yet listed', async () => {
    const page = await openPage(combobox('<input role="combobox" aria-label="Town">'))
    await page.does('fill_form', page.fields({ Town: 'Utrecht' }))
    expect(page.site.window.town).to.equal('Utrecht')
  })

  it('is closed again, with its options named, where none fits', async () => {
    const page = await openPage(combobox('<div role="combobox" tabindex="0" aria-label="Town">Choose</div>'))
    expect((await page.run('fill_form', page.fields({ Town: 'Paris' }))).error).to.include('offers "Delft", "Gouda"')
    expect([page.site.window.town, page.$('[role=listbox]')]).to.eql([undefined, null])
  })

  it('keeps the words that were typed, where it is a search box', async () => {
    const page = await openPage(combobox('<input role="combobox" name="q" aria-label="Find">'))
    expect(await page.does('fill_form', page.fields({ Find: 'red bell' }))).to.include('"Find": "red bell"')
  })

  it('fails where it goes on to show a choice that only contains the label', async () => {
    const page = await openPage(
      combobox('<div role="combobox" aria-label="Town">Choose</div>').replace('= target.textContent', "= 'Delfthaven'"),
    )
    expect((await page.run('fill_form', page.fields({ Town: 'Delft' }))).error).to.include('not what was entered')
  })

  it('does not run a command whose label was given in another spelling', async () => {
    const page = await openPage(
      combobox('<div role="combobox" aria-label="Do">Choose</div>').replace('Gouda', 'Delete'),
    )
    expect((await page.run('fill_form', page.fields({ Do: 'De lete' }))).error).to.include('use press')
    expect(page.site.window.town).to.equal(undefined)
  })

  it('is not a way to run a command unasked', async () => {
    const page = await openPage(combobox('<input role="combobox" aria-label="Command">'))
    await page.refuses('fill_form', page.fields({ Command: 'Delete project' }), /use press/)
  })
})
