import { expect } from 'chai'
import { openSite } from '../support/site.ts'

const classes = { read_page: 'read', find_on_page: 'read', show: 'read', press: 'unclassified' }

/** A host page with the chat open, and the server's and the widget's part of each website action. */
export async function openPage(body, options = {}) {
  const site = await openSite({ body, ...options })
  let widget = await site.open()
  let count = 0

  const page = {
    site,
    /** All that the page has said to the model or put on a card. */
    said: [],
    get bridge() {
      return widget.bridge
    },
    $: (selector) => site.document.querySelector(selector),
    call(name, input = {}) {
      const action = { class: classes[name] ?? 'write', origins: [location.origin] }
      return { key: `call-${++count}`, name, input, action }
    },
    async inspect(name, input) {
      const inspection = await widget.bridge.inspect(page.call(name, input))
      page.said.push(JSON.stringify(inspection))
      return inspection
    },
    /** Without inspecting first, so that the run's own checks are the ones under test. */
    async run(name, input, call = page.call(name, input)) {
      const { url } = await widget.bridge.page()
      const outcome = await widget.bridge.run(call, { url, timeoutMs: 14_000 })
      page.said.push(JSON.stringify(outcome))
      return outcome
    },
    async does(name, input) {
      const outcome = await page.run(name, input)
      expect(outcome.status, outcome.error).to.equal('done')
      return outcome.result
    },
    /** Refused before any card, and again if it is run all the same. */
    async refuses(name, input, reason) {
      for (const answer of [await page.inspect(name, input), await page.run(name, input)]) {
        expect(answer.status, JSON.stringify([input, answer])).to.equal('failed')
        expect(answer.error).to.match(reason)
      }
    },
    /** Runs an action that unloads the page, and gives what the next page reports. */
    async leavesBy(name, input) {
      const call = page.call(name, input)
      const loaded = site.loaded()
      void page.run(name, input, call)
      await loaded
      widget = await site.link()
      return widget.bridge.recover(call.key)
    },
    async read(cursor = undefined) {
      page.outline = await page.does('read_page', { cursor })
      return page.outline
    },
    /** A control of the last outline. */
    target: (name, nth = 0) => targetsIn(page.outline).filter((target) => target.name === name)[nth],
    fields: (values) => ({ fields: Object.entries(values).map(([name, value]) => ({ ...page.target(name), value })) }),
  }
  if (options.read !== false) await page.read()
  return page
}

export const targetsIn = (outline) =>
  [...outline.matchAll(/(?<!\\)\[(\d+)\] \w+ "((?:[^"\\]|\\.)*)"/g)].map(([, ref, name]) => ({
    ref: Number(ref),
    name,
  }))

export const cursorOf = (outline) => /^cursor: (\S+)$/m.exec(outline)?.[1]

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index + 1)).join('')
