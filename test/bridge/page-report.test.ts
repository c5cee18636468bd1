import { expect } from 'chai'
import { z } from 'zod'
import { command } from '../../protocol/commands.ts'
import { limits } from '../../protocol/limits.ts'
import { closeSites, openSite, tool } from './support/site.ts'

afterEach(closeSites)

const uuid = '7d1c1b0e-9a55-4a8e-8a4b-3f0c2d9e6b11'
const nested = (levels) => (levels ? { inner: nested(levels - 1) } : {})

describe('registerTool', () => {
  it('says what is wrong with a definition', async () => {
    const { pagehand } = await openSite()
    const cases = [
      [undefined, "a tool's name"],
      [tool('x'.repeat(129)), '1 to 128 characters'],
      [tool('save', { description: undefined }), "save's description"],
      [tool('save', { title: 'x'.repeat(limits.title + 1) }), "save's title"],
      [tool('save', { class: 'safe' }), 'read, write or destructive'],
      [tool('save', { execute: undefined }), "save's execute"],
      [tool('save', { describe: 'Saves' }), "save's describe"],
      [tool('save', { inputSchema: [] }), 'an object'],
      [tool('save', { inputSchema: z.string() }), 'of type object'],
      [tool('save', { inputSchema: { '~standard': {} } }), 'a JSON Schema'],
      [tool('save', { inputSchema: { title: 'x'.repeat(limits.schema) } }), `${limits.schema} characters`],
      [tool('save', { inputSchema: nested(limits.depth) }), 'levels deep'],
    ]
    for (const [definition, words] of cases) expect(() => pagehand.registerTool(definition)).to.throw(words)
  })

  it('replaces a tool of the same name, which then cannot take the new one away', async () => {
    const site = await openSite()
    const widget = await site.open()
    const unregisterOld = site.pagehand.registerTool(tool('save'))
    const unregisterNew = site.pagehand.registerTool(tool('save', { class: undefined }))
    unregisterOld()
    expect((await widget.bridge.page()).tools.map((listing) => listing.class)).to.eql(['unclassified'])
    unregisterNew()
    expect(await widget.toolNames()).to.eql([])
  })

  it('takes a zod schema, and gives the handler what it parses', async () => {
    const site = await openSite()
    const inputSchema = z.object({
      id: z.string().refine((id) => id !== '0', 'No such order'),
      count: z.int().default(1),
    })
    site.pagehand.registerTool(tool('order', { inputSchema, execute: (input) => input }))
    const widget = await site.open()
    expect((await widget.bridge.page()).tools[0].inputSchema.required).to.eql(['id'])
    expect((await widget.run('order', { id: '7' })).result).to.equal('{"id":"7","count":1}')
    expect(await widget.inspect('order', { id: '0' })).to.include({ status: 'failed', error: 'order: No such order' })
  })

  it('is logged with data-debug, as is each call', async () => {
    const site = await openSite({ attributes: 'data-debug' })
    site.pagehand.registerTool(tool('save'))
    await (await site.open()).run('save')
    expect([...site.seen.info].map((line) => line.split(' ')[1])).to.eql(['registered', 'calling', 'called'])
  })
})

describe('the page report', () => {
  it('fits its command, whatever the page holds', async () => {
    const site = await openSite()
    site.document.title = '🚲'.repeat(500)
    site.window.history.pushState(null, '', `?q=${'a+'.repeat(5000)}`)
    const description = 'é'.repeat(limits.description)
    for (let n = 0; n < limits.pageTools; n++) site.pagehand.registerTool(tool(`tool_${n}`, { description }))
    expect(() => site.pagehand.registerTool(tool('one_more'))).to.throw('at most 2000')

    const { bridge, host } = await site.open()
    const page = await bridge.page()
    const body = { id: 'command-1', tab: host.tab, type: 'page', page, timeZone: 'UTC', language: host.language }
    command.parse(body)
    expect(new Blob([JSON.stringify(body)]).size).to.be.below(limits.command)
    expect(page.tools).to.have.length.above(200)
    expect(page.title.isWellFormed()).to.equal(true)
    expect(site.seen.warn[0]).to.include('of 2000 tools')
  })

  it('holds a copy of the context', async () => {
    const site = await openSite()
    const { bridge } = await site.open()
    const context = { order: 7 }
    site.pagehand.setContext(context)
    context.order = 8
    expect(() => site.pagehand.setContext({ text: 'x'.repeat(limits.context) })).to.throw('the context')
    expect((await bridge.page()).context).to.eql({ order: 7 })
    site.pagehand.setContext()
    expect((await bridge.page()).context).to.equal(undefined)
  })

  for (const [what, change, head] of [
    ['a tool', (site) => site.pagehand.registerTool(tool('save'))],
    ['the context', (site) => site.pagehand.setContext({ order: 7 })],
    ['the route', (site) => site.window.history.pushState(null, '', 'orders')],
    [
      'the route, without the Navigation API',
      (site) => site.window.history.pushState(null, '', 'orders'),
      '<script>window.navigation = undefined</script>',
    ],
  ]) {
    it(`is announced on a change of ${what}`, async () => {
      const site = await openSite({ head })
      const widget = await site.open()
      widget.heard.length = 0
      change(site)
      await widget.hears('pageChanged')
    })
  }
})

describe('the title', () => {
  async function reported(title, body = '', arrange = undefined) {
    const site = await openSite({ body })
    site.document.title = title
    arrange?.(site.document)
    return (await (await site.open()).bridge.page()).title
  }

  it('leaves the page without card numbers, keys or the secrets of an address', async () => {
    const title = `Card 4242 4242 4242 4242, sk_live_a1B2c3D4e5F6g7H8i9J0k1L2 at shop.test/join?t=${uuid}`
    expect(await reported(title)).to.equal('Card (hidden), (hidden) at shop.test/join?t=(hidden)')
  })

  it('does not repeat what the page has marked', async () => {
    const body = `<section data-pagehand="mask"><h1>Biopsy\n result</h1><p>Benign</p></section>
      <b data-pagehand="ignore">Ann Lee</b> <b data-pagehand="mask">1</b>`
    expect(await reported('Biopsy result 1, Ann Lee | Clinic', body)).to.equal('(hidden) 1, (hidden) | Clinic')
  })

  for (const selector of ['title', 'html']) {
    it(`is hidden by a mark on <${selector}>`, async () => {
      const mask = (document) => document.querySelector(selector).setAttribute('data-pagehand', 'mask')
      expect(await reported('Ann Lee', '', mask)).to.equal('(hidden)')
    })
  }

  it('keeps what the agent needs', async () => {
    expect(await reported(`Order #${uuid} | Shop`)).to.equal(`Order #${uuid} | Shop`)
  })
})

describe('an address', () => {
  async function reported(addresses) {
    const site = await openSite()
    const widget = await site.open()
    const urls = []
    for (const address of addresses) {
      site.window.history.replaceState(null, '', address)
      const { url } = await widget.bridge.page()
      expect((await widget.inspect('any')).url).to.equal(url)
      urls.push(url.replace(location.origin, ''))
    }
    return urls
  }

  it('leaves the page without its secrets', async () => {
    const cases = {
      '/callback?code=4711&page=2': '/callback?code=*&page=2',
      '/#access_token=abc&expires_in=60': '/#access_token=*&expires_in=60',
      '/#/files?apiKey=abc&X-Amz-Signature=def': '/#/files?apiKey=*&X-Amz-Signature=*',
      '/cart;jsessionid=abc': '/cart;jsessionid=*',
      '/login?next=%2Fjoin%3Ftoken%3Dabc': '/login?next=*',
      '/password-reset/7d1c1b0e-9a55-4a8e-8a4b-3f0c2d9e6b11': '/password-reset/*',
      '/share/9f86d081884c7d659a2feaa0c55ad015': '/share/*',
      '/?t=eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl': '/?t=*',
      [`/welcome?ref=${uuid}&page=2`]: '/welcome?ref=*&page=2',
      [`/#/files?id={${uuid.toUpperCase()}}`]: '/#/files?id=*',
      [`/login?next=%2Freset%2F${uuid}`]: '/login?next=*',
      [`/join?${uuid}`]: '/join?*',
      [`/join#${uuid}`]: '/join#*',
      '/join?k=01ARZ3NDEKTSV4RRFFQ69G5FAV&t=k3j9x0q2m8v7b1n4': '/join?k=*&t=*',
    }
    const urls = await reported(Object.keys(cases))
    expect(urls.map((url) => url.replace(/hidden-\w+/g, '*'))).to.eql(Object.values(cases))
  })

  it('keeps what the agent needs', async () => {
    const plain = [
      '/orders/7d1c1b0e-9a55-4a8e-8a4b-3f0c2d9e6b11?tab=items#total',
      '/blog/the-10-best-bikes-of-2026-for-commuters?author=kim&keyword=brakes&state=open',
      `/#/orders/${uuid}?from=2026-01-02T15:30:00Z&q=red%20mountainbikeparts&sku=TP-8-moss-green-54cm`,
    ]
    expect(await reported(plain)).to.eql(plain)
  })

  it('still differs from one that differs only in a secret', async () => {
    const [first, second, again] = await reported(['/?code=A', '/?code=B', '/?code=A'])
    expect(second).not.to.equal(first)
    expect(again).to.equal(first)
  })
})
