import { expose, wrap } from 'comlink'

export const server = await (await fetch('/stand-in')).text()
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))

export async function until(condition) {
  const deadline = Date.now() + 10_000
  for (;;) {
    const value = await condition()
    if (value) return value
    if (Date.now() > deadline) throw new Error(`Never true: ${condition}`)
    await sleep(10)
  }
}

export const tool = (name, more = {}) => ({
  name,
  description: `The ${name} tool`,
  class: 'write',
  execute() {},
  ...more,
})

/** Runs first in every host page, and notes what a page's developer would see. */
const recorder = `<script nonce="test">
  var seen = { uncaught: [], violations: [], error: [], warn: [], info: [] }
  addEventListener('error', (event) => seen.uncaught.push(event.message))
  addEventListener('unhandledrejection', (event) => seen.uncaught.push(String(event.reason)))
  addEventListener('securitypolicyviolation', (event) => seen.violations.push(event.violatedDirective))
  for (const level of ['error', 'warn', 'info']) console[level] = (...parts) => seen[level].push(parts.map(String).join(' '))
</script>`

const cleanUps = []
export function closeSites() {
  for (const cleanUp of cleanUps.splice(0)) cleanUp()
}

/** Opens a host page in a frame, which is a tab in all that matters here, with a portal of its own. */
export async function openSite({
  portal = `portal-${crypto.randomUUID().slice(0, 8)}`,
  attributes = '',
  script = `<script async nonce="test" src="${server}/bridge.js" data-portal="${portal}" ${attributes}></script>`,
  head = '',
  body = '',
  headers = {},
  width = 780,
} = {}) {
  const html = `<!doctype html><html lang="en-GB"><title>Shop</title>${recorder}${head}${script}<body>${body}</body></html>`
  await fetch(`/host/${portal}`, { method: 'PUT', body: JSON.stringify({ html, headers }) })

  const tab = Object.assign(document.createElement('iframe'), { src: `/host/${portal}/start` })
  tab.style.cssText = `position: fixed; inset: 0; border: 0; width: ${width}px; height: 580px`
  const links = []
  const onPort = ({ data, ports }) => data?.portal === portal && links.push(ports[0])
  addEventListener('message', onPort)
  cleanUps.push(() => {
    removeEventListener('message', onPort)
    tab.remove()
  })

  const loaded = () => new Promise((resolve) => tab.addEventListener('load', resolve, { once: true }))
  document.body.append(tab)
  await loaded()

  const site = {
    portal,
    tab,
    loaded,
    links,
    window: tab.contentWindow,
    get document() {
      return tab.contentDocument
    },
    get pagehand() {
      return tab.contentWindow.pagehand
    },
    get seen() {
      return tab.contentWindow.seen
    },
    find: (selector) => site.document.querySelector('pagehand-chat')?.shadowRoot.querySelector(selector),
    shows: (selector) => site.find(selector)?.checkVisibility({ visibilityProperty: true }) ?? false,
    requests: () => site.window.performance.getEntriesByType('resource').map(({ name }) => name),
    async reload() {
      site.window.location.reload()
      await loaded()
    },
    /** Takes the next port that the bridge gives out, and plays the widget on it. */
    link: async () => playWidget(await until(() => links.shift())),
    async open() {
      site.pagehand.open()
      const widget = await site.link()
      await until(() => site.shows('iframe'))
      return widget
    },
  }
  return site
}

async function playWidget(port) {
  const heard = []
  const methods = ['setOpen', 'send', 'pageChanged', 'identityChanged', 'reset']
  expose(Object.fromEntries(methods.map((name) => [name, (...args) => void heard.push([name, ...args])])), port)
  const bridge = wrap(port)
  return {
    port,
    bridge,
    heard,
    host: await bridge.host(),
    hears: (name) => until(() => heard.find(([method]) => method === name)),
    toolNames: async () => (await bridge.page()).tools.map(({ name }) => name),
    inspect: (name, input = {}) => bridge.inspect({ key: name, name, input }),
    async run(name, input = {}, timeoutMs = 10_000) {
      const { url } = await bridge.page()
      return bridge.run({ key: name, name, input }, { url, timeoutMs })
    },
  }
}
