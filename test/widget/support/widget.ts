import { expose, wrap } from 'comlink'
import { hello, port } from '../../../protocol/link.ts'
import { executions, modes } from '../../../protocol/settings.ts'
import { Screen } from './screen.ts'
import { FakeServer } from './server.ts'
import { until } from './wait.ts'

const html = await (await fetch('/widget/index.html')).text()
const mounted = new Set()

afterEach(() => {
  for (const widget of mounted) widget.unload()
})

export const tab = 'tab-00001'

/** The real widget in a frame, between a fake server and a fake bridge. */
export class Widget extends Screen {
  server = new FakeServer()
  portal = { key: crypto.randomUUID(), origins: [location.origin], imageOrigins: [], modes, executions, timers: true }
  host = { tab, open: true, language: 'en-GB' }
  page = { url: 'https://shop.test/orders/1', title: 'Order 1', tools: [] }
  /** Runs in the frame before the widget does. */
  prelude = ''
  /** Every call that the widget made to the bridge, as `[method, ...arguments]`. */
  heard = []
  kept = new Map()
  bridge = {
    host: () => this.host,
    page: () => this.page,
    inspect: () => ({ status: 'ok', url: this.page.url, class: 'write', words: 'Move it' }),
    run: () => ({ status: 'done', result: '"moved"' }),
    recover: () => ({ status: 'lost', cause: 'page-moved' }),
    kept: (key) => this.kept.get(key),
    keep: (key, value) => void this.kept.set(key, value),
  }

  told = (method) => this.heard.filter(([name]) => name === method).map(([, ...values]) => values)

  /** Loads the frame, or loads it again, and resolves once it has said hello and been offered a port. */
  async embed() {
    this.unload()
    mounted.add(this)
    await this.server.serve(this.portal.key)
    this.frame = Object.assign(document.createElement('iframe'), { width: 390, height: 560 })
    this.frame.srcdoc = html
      .replace('"./', '"/widget/')
      .replace('<head>', `<head><script>${this.prelude}</script>`)
      .replace('id="portal">', `id="portal">${JSON.stringify(this.portal)}`)
    document.body.append(this.frame)
    await new Promise((resolve) => {
      addEventListener('message', ({ source, data }) => source === this.window && data === hello && resolve())
    })

    const { port1, port2 } = new MessageChannel()
    const methods = [
      'host',
      'page',
      'inspect',
      'run',
      'abort',
      'recover',
      'close',
      'status',
      'label',
      'notify',
      'attend',
      'warn',
      'identity',
      'kept',
      'keep',
    ]
    const recorded = methods.map((name) => [
      name,
      (...values) => {
        this.heard.push([name, ...values])
        return this.bridge[name]?.(...values)
      },
    ])
    expose(Object.fromEntries(recorded), port1)
    this.api = wrap(port1)
    this.window.postMessage(port, '*', [port2])
  }

  /** Also waits until it follows the chat and has reported its page. */
  async load() {
    const follows = this.server.follows.length
    const pages = this.server.sent('page').length
    await this.embed()
    await until(() => this.server.follows.length > follows && this.server.sent('page').length > pages)
    await this.find('log')
  }

  unload() {
    this.frame?.remove()
    this.server.hangUp()
    mounted.delete(this)
  }

  /** Waits for the nth command of a type, and gives its own fields. */
  async command(type, nth = 0) {
    const { id, tab, type: _, ...fields } = await until(() => this.server.sent(type)[nth])
    return fields
  }
}

export async function mount(arrange) {
  const widget = new Widget()
  arrange?.(widget)
  await widget.load()
  return widget
}
