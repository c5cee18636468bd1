import { expect } from 'chai'
import { closeSites, openSite, tool, until } from './support/site.ts'

afterEach(closeSites)

const polyfill = `<script>delete Document.prototype.modelContext; delete Navigator.prototype.modelContext</script>
  <script src="/node_modules/@mcp-b/webmcp-polyfill/dist/index.iife.js"></script>`
const isNative = 'modelContext' in document

/** Registers from inside the page, whose own objects a polyfill expects. */
const register = (site, source) => site.window.eval(`document.modelContext.registerTool(${source})`)

for (const [kind, head] of [...(isNative ? [['native', '']] : []), ['polyfilled', polyfill]]) {
  describe(`${kind} WebMCP`, () => {
    it('has its tools announced, classed and run', async () => {
      const site = await openSite({ head })
      expect(`${site.document.modelContext.getTools}`.includes('[native code]')).to.equal(kind === 'native')
      const widget = await site.open()
      await widget.bridge.page()
      await register(
        site,
        `{ name: 'cart.add', description: 'Adds', annotations: { readOnlyHint: true }, execute: (input) => ({ got: input }) }`,
      )
      await register(site, `{ name: 'plain', description: 'Plain', execute: () => 'Some text' }`)
      await widget.hears('pageChanged')

      expect((await widget.bridge.page()).tools.map((listing) => listing.class)).to.eql(['read', 'unclassified'])
      expect((await widget.run('cart.add', { id: 7 })).result).to.equal('{"got":{"id":7}}')
      expect((await widget.run('plain')).result).to.equal('"Some text"')
    })

    it('loses only the tool that is past a limit, and yields to registerTool', async () => {
      const site = await openSite({ head })
      await register(site, `{ name: 'wordy', description: 'x'.repeat(5000), execute() {} }`)
      await register(site, `{ name: 'both', description: 'Theirs', execute: () => 'theirs' }`)
      await register(site, `{ name: 'throws', description: 'Throws', execute() { throw new Error('No') } }`)
      site.pagehand.registerTool(tool('both', { execute: () => 'ours' }))
      const widget = await site.open()
      expect(await widget.toolNames()).to.eql(['both', 'throws'])
      expect((await widget.run('both')).result).to.equal('"ours"')
      expect((await widget.run('throws')).error).to.match(/^throws: /)
      expect([...site.seen.warn].filter((line) => line.includes("wordy's description"))).to.have.length(1)
    })
  })
}

describe('a page that is slow to list its WebMCP tools', () => {
  it('reports what it registered meanwhile', async () => {
    const site = await openSite({ head: polyfill })
    const widget = await site.open()
    site.document.modelContext.getTools = async () => {
      await null
      site.pagehand.registerTool(tool('late'))
      return []
    }
    expect(await widget.toolNames()).to.eql(['late'])
  })
})

if (isNative) {
  describe('native WebMCP', () => {
    it("gives forms and consequential tools, and not an embedded frame's", async () => {
      const form = (name) => `<form toolname=${name} tooldescription=Finds toolautosubmit><input name=query></form>`
      const site = await openSite({ body: `${form('search')}<iframe srcdoc="${form('advert')}"></iframe>` })
      site.document.forms[0].onsubmit = (event) => {
        event.preventDefault()
        event.respondWith(Promise.resolve(`Found ${event.target.query.value}`))
      }
      await register(
        site,
        `{ name: 'pay', description: 'Pays', annotations: { consequentialHint: true }, execute() {} }`,
      )
      await until(async () => (await site.document.modelContext.getTools()).length === 3)

      const widget = await site.open()
      const { tools } = await widget.bridge.page()
      expect(tools.map((listing) => `${listing.name} ${listing.class}`)).to.eql([
        'pay destructive',
        'search unclassified',
      ])
      expect((await widget.run('search', { query: 'bells' })).result).to.equal('"Found bells"')
    })
  })
}
