import { expect } from 'chai'
import { refusal } from './support/server.ts'
import { until } from './support/wait.ts'
import { mount } from './support/widget.ts'

const tool = (title, facts) => ({ name: title.replaceAll(' ', '_'), title, description: '', class: 'read', ...facts })
const onPage = { origin: 'page', group: '@page', startsOn: true }
const inShop = { origin: 'source', group: 'shop', startsOn: false }
const groups = [
  { key: '@page', tools: [tool('Read order', onPage), tool('Move order', { ...onPage, class: 'write' })] },
  {
    key: 'shop',
    title: 'Workshop',
    tools: [
      tool('Repairs', { ...inShop, description: 'Asks the café' }),
      tool('Prices', inShop),
      tool('Refund', { ...inShop, class: 'destructive', rule: 'never' }),
    ],
  },
]

async function openPanel(tools = groups, arrange) {
  const widget = await mount((widget) => {
    widget.server.tools = tools
    arrange?.(widget)
  })
  await widget.click('Tools')
  return widget
}

const noteOn = async (widget, name) => widget.text((await widget.find('checkbox', name)).closest('li'))

describe('the tools panel', () => {
  it('shows each tool’s class, whether it asks, and why it cannot be used', async () => {
    const widget = await openPanel([...groups, { key: 'notes', title: 'Notes', unavailable: 'unreachable', tools: [] }])
    await widget.shows('2 tools on')
    expect(await noteOn(widget, 'Move order')).to.match(/Changes\s+Asks first/)
    expect(await noteOn(widget, 'Read order')).not.to.include('Asks first')
    expect(await noteOn(widget, 'Refund')).to.include('does not allow')
    expect((await widget.find('checkbox', 'Refund')).disabled).to.equal(true)
    await widget.shows('cannot be reached')
  })

  it('changes the mode and the execution, within what the portal offers', async () => {
    const widget = await openPanel(groups, ({ portal }) => Object.assign(portal, { modes: ['read-only', 'ask'] }))
    await widget.click('Read only', 'radio')
    expect(widget.has('radio', 'Auto')).to.equal(false)
    await widget.shows('1 tool on')
    expect(await noteOn(widget, 'Move order')).to.include('Left out by the mode')
    await widget.click('Server Only', 'radio')
    await widget.shows('0 tools on')
    expect([await widget.command('choose'), await widget.command('choose', 1)]).to.eql([
      { mode: 'read-only' },
      { execution: 'server' },
    ])
  })

  it('ticks a group, a tool, and what a search found', async () => {
    const widget = await openPanel()
    await widget.click('Workshop', 'checkbox')
    expect(await widget.command('tick')).to.eql({ group: 'shop', on: true })
    await widget.click('Prices', 'checkbox')
    expect(await widget.command('tick', 1)).to.eql({ group: 'shop', tools: ['Prices'], on: false })
    expect((await widget.find('checkbox', 'Workshop')).indeterminate).to.equal(true)

    await widget.fill('Search tools', 'CAFE', 'searchbox')
    await until(() => !widget.has('checkbox', 'Prices'))
    await widget.click('Workshop', 'checkbox')
    expect(await widget.command('tick', 2)).to.eql({ group: 'shop', tools: ['Repairs'], on: false })
    await widget.fill('Search tools', 'zebra', 'searchbox')
    await widget.shows('No tool matches')
  })

  it('shows a tick at once, and takes it back if it is refused', async () => {
    const widget = await openPanel()
    const answer = Promise.withResolvers()
    widget.server.answers.tick = () => answer.promise
    await widget.click('Prices', 'checkbox')
    await widget.shows('3 tools on')
    answer.resolve(refusal('forbidden'))
    await widget.shows('2 tools on')
    await widget.shows('not allowed here')
  })

  it('undoes “allow for this chat”', async () => {
    const widget = await openPanel(groups, ({ server }) => server.head.settings.allowed.push('Move_order'))
    expect(await noteOn(widget, 'Move order')).not.to.include('Asks first')
    await widget.click('Ask again before Move order')
    expect(await widget.command('disallow')).to.eql({ tool: 'Move_order' })
    expect(await noteOn(widget, 'Move order')).to.include('Asks first')
  })

  it('says when there are none, and shows those that the page adds', async () => {
    const widget = await openPanel([])
    await widget.shows('No tools here')
    widget.server.tools = groups
    widget.page = { ...widget.page, title: 'Another route' }
    await widget.api.pageChanged()
    await widget.find('checkbox', 'This page')
  })

  it('stays open when Escape answers the question whether to delete everything', async () => {
    const widget = await openPanel()
    await widget.click('Privacy', 'tab')
    await widget.click('Delete my data')
    await widget.find('alertdialog')
    widget.press('Escape')
    await until(() => !widget.has('alertdialog'))
    expect(widget.document.activeElement).to.equal(await widget.find('button', 'Delete my data'))
  })

  it('draws few of 2,000 tools, and finds and ticks them all', async () => {
    const tools = Array.from({ length: 2_000 }, (_, n) => tool(`Tool ${n}`, inShop))
    const widget = await openPanel([{ key: 'shop', title: 'Workshop', tools }])
    await widget.click('Workshop', 'checkbox')
    await widget.shows('2,000 tools on')
    expect(widget.all('checkbox')).to.have.length(51)
    await widget.click('Show 50 more')
    await widget.find('checkbox', 'Tool 99')
    await widget.fill('Search tools', '1999', 'searchbox')
    expect((await widget.find('checkbox', 'Tool 1999')).checked).to.equal(true)
  })
})
