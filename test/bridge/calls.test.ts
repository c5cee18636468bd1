import { expect } from 'chai'
import { limits } from '../../protocol/limits.ts'
import { closeSites, openSite, sleep, tool, until } from './support/site.ts'

afterEach(closeSites)

const lost = (cause) => ({ status: 'lost', cause })
const done = (value) => ({ status: 'done', result: JSON.stringify(value) })
const never = () => new Promise(() => {})
const aborted = (signal) => new Promise((resolve) => signal.addEventListener('abort', () => resolve()))

/** A page with one tool, `act`, whose handler gets this object. */
async function withTool(handler, more = {}) {
  const site = await openSite()
  const page = { site, runs: 0, route: (path) => site.window.history.pushState(null, '', path) }
  page.register = () => {
    const execute = (_, { signal }) => handler(Object.assign(page, { signal, runs: page.runs + 1 }))
    page.unregister = site.pagehand.registerTool(tool('act', { execute, ...more }))
  }
  page.register()
  page.widget = await site.open()
  page.started = () => until(() => page.signal)
  return page
}

describe('inspecting a call', () => {
  it("gives the card's words, and runs nothing", async () => {
    const page = await withTool(never, { describe: ({ id }) => `Cancel order ${id}` })
    expect(await page.widget.inspect('act', { id: 7 })).to.include({
      status: 'ok',
      class: 'write',
      words: 'Cancel order 7',
    })
    expect(await page.widget.inspect('other')).to.include({ status: 'gone' })
    expect(page.runs).to.equal(0)
  })

  it('passes on a refusal', async () => {
    const { widget } = await withTool(never, { describe: () => Promise.reject(new Error('Already shipped')) })
    expect(await widget.inspect('act')).to.include({ status: 'failed', error: 'act: Already shipped' })
  })
})

describe('a result', () => {
  it('is JSON, whatever the handler returns', async () => {
    const shared = { id: 1 }
    const loop = new Map()
    loop.set('self', loop)
    const hostile = {
      toJSON() {
        throw new Error('No')
      },
    }
    const cases = [
      [undefined, null],
      [10n, '10'],
      [
        [shared, shared],
        [shared, shared],
      ],
      [loop, [['self', '[circular]']]],
      [hostile, '[not expressible as JSON]'],
    ]
    const site = await openSite()
    const widget = await site.open()
    // A Map of the page's own, as a handler there would make.
    Object.setPrototypeOf(loop, site.window.Map.prototype)
    for (const [value, expected] of cases) {
      site.pagehand.registerTool(tool('read', { class: 'read', execute: () => value }))
      expect(await widget.run('read')).to.eql(done(expected))
    }
  })

  it('is cut to size, and says so', async () => {
    const { widget } = await withTool(() => '"🚲'.repeat(100_000))
    const { result } = await widget.run('act')
    expect(result.length).to.be.within(limits.result * 0.8, limits.result)
    expect(JSON.parse(result).truncated).to.equal(true)
  })

  it('names the tool, whatever the handler throws', async () => {
    const thrown = [new Error('Out of stock'), 'No', { status: 409 }, undefined, new Error('x'.repeat(9000))]
    const { widget, site } = await withTool(({ runs }) => {
      throw thrown[runs - 1]
    })
    const errors = []
    for (const _ of thrown) errors.push((await widget.run('act')).error)
    expect(errors.pop()).to.have.length(limits.note)
    expect(errors).to.eql(['act: Out of stock', 'act: No', 'act: {"status":409}', 'act: no reason was given'])
    expect(site.seen.uncaught).to.have.length(0)
  })
})

describe('a call', () => {
  it('is not run on another page, or once its tool is gone', async () => {
    const page = await withTool(never)
    const { url } = await page.widget.bridge.page()
    page.route('other')
    const moved = await page.widget.bridge.run({ key: 'act', name: 'act', input: {} }, { url, timeoutMs: 1000 })
    expect(moved).to.eql({ status: 'not-run', cause: 'page-moved' })
    page.unregister()
    expect(await page.widget.run('act')).to.eql({ status: 'not-run', cause: 'tool-removed' })
    expect(page.runs).to.equal(0)
  })

  it('runs once when it is sent twice', async () => {
    const page = await withTool(({ runs }) => sleep(50).then(() => runs))
    expect(await Promise.all([page.widget.run('act'), page.widget.run('act')])).to.eql([done(1), done(1)])
  })

  for (const [cause, what, interrupt, timeoutMs] of [
    ['timed-out', 'takes too long', () => {}, 100],
    ['stopped', 'is stopped', ({ widget }) => widget.bridge.abort('act')],
    ['tool-removed', 'is unregistered', ({ unregister }) => unregister()],
    ['tool-removed', 'goes with its route', ({ route, unregister }) => [route('other'), unregister()]],
  ]) {
    it(`is aborted, and no empty success, when it ${what}`, async () => {
      const page = await withTool(({ signal }) => aborted(signal))
      const outcome = page.widget.run('act', {}, timeoutMs)
      await page.started()
      await interrupt(page)
      expect(await outcome).to.eql(lost(cause))
      expect(page.signal.aborted).to.equal(true)
    })
  }

  it('goes on undisturbed through a re-render', async () => {
    const page = await withTool(async ({ unregister, register, signal }) => {
      unregister()
      await sleep(10)
      register()
      await sleep(300)
      return signal.aborted
    })
    expect(await page.widget.run('act')).to.eql(done(false))
  })

  it('is done when it navigates away from its own tool and then returns', async () => {
    const page = await withTool(async ({ route, unregister }) => {
      route('thanks')
      unregister()
      await sleep(400)
      return 'ordered'
    })
    expect(await page.widget.run('act')).to.eql(done('ordered'))
    expect(page.signal.aborted).to.equal(true)
  })

  it('ends only when the route that it opened has registered its tools', async () => {
    const { widget } = await withTool(({ route, site }) => {
      route('order')
      setTimeout(() => site.pagehand.registerTool(tool('cancel')), 300)
    })
    await widget.run('act')
    expect(await widget.toolNames()).to.eql(['act', 'cancel'])
  })

  it('adds next to no delay to a plain read', async () => {
    const { widget } = await withTool(() => 1, { class: 'read' })
    const times = []
    for (let n = 0; n < 9; n++) {
      const start = performance.now()
      await widget.run('act')
      times.push(performance.now() - start)
    }
    expect(Math.min(...times)).to.be.below(20)
  })
})

describe('a call that outlives its page', () => {
  async function reportedByNextPage({ site, widget }) {
    let answered = false
    void widget.run('act').then(() => {
      answered = true
    })
    await site.loaded()
    const outcome = await (await site.link()).bridge.recover('act')
    expect(answered).to.equal(false)
    return outcome
  }

  it('is reported by the next page with its real outcome, however slow that page is', async () => {
    const page = await withTool(({ site }) => {
      site.window.location.assign('slow')
      return 'saved'
    })
    expect(await reportedByNextPage(page)).to.eql(done('saved'))
    expect(page.runs).to.equal(1)
  })

  it('is lost, and aborted, if it had not answered', async () => {
    const page = await withTool(({ site }) => {
      site.window.location.reload()
      return never()
    })
    expect(await reportedByNextPage(page)).to.eql(lost('page-moved'))
    expect(page.signal.aborted).to.equal(true)
  })

  it('is lost, not failed, if it throws while the page unloads', async () => {
    const page = await withTool(async ({ site }) => {
      site.window.location.assign('slow')
      await sleep(100)
      throw new TypeError('NetworkError')
    })
    expect(await reportedByNextPage(page)).to.eql(lost('page-moved'))
  })

  it('is lost if the tab knows nothing of it', async () => {
    const { widget } = await withTool(never)
    expect(await widget.bridge.recover('unheard-of')).to.eql(lost('page-moved'))
  })
})

describe('a page with a Promise of its own, such as Bluebird', () => {
  it('opens the chat and runs a call', async () => {
    const site = await openSite({ head: '<script>delete Promise.withResolvers</script>' })
    site.pagehand.registerTool(tool('greet', { execute: () => 'Hello' }))
    const widget = await site.open()
    expect((await widget.run('greet')).result).to.equal('"Hello"')
  })
})
