import { publicAddress } from '../page/address.ts'
import { report } from '../page/report.ts'
import { watchAddress } from '../page/watch.ts'
import type { Shell } from '../shell.ts'
import { createCalls } from '../tools/calls.ts'
import { createToolbox } from '../tools/toolbox.ts'
import type { Served } from './handshake.ts'

/** What the widget may ask of the page. `changes` fires `change` when the address, the context or the tools change. */
export function serve(shell: Shell, changes: EventTarget, signal: AbortSignal) {
  const { options, session, local } = shell
  const salt = session.get<string>('salt') ?? randomId()
  session.set('salt', salt)
  let token: string | undefined

  const changed = () => changes.dispatchEvent(new Event('change'))
  const address = () => publicAddress(location.href, salt)
  const toolbox = createToolbox(shell, changed, signal)
  const { forget: forgetCalls, ...calls } = createCalls(shell, { toolbox, address, changes }, signal)
  watchAddress(changed, signal)

  const api: Served = {
    ...calls,
    host() {
      shell.tab.id ??= randomId()
      return {
        tab: shell.tab.id,
        open: shell.open,
        language: (options.language || document.documentElement.lang || navigator.language).slice(0, 35),
        color: options.color,
        inline: !!options.container,
      }
    },
    async page() {
      const tools = await toolbox.list()
      return report(address(), tools, shell.context)
    },
    close: () => shell.pagehand.close(),
    status({ unread, active }) {
      local.set('active', active)
      shell.setUnread(unread)
    },
    notify: (call) => shell.emit('call', call),
    warn: (message) => console.warn(`Pagehand: ${message}`),
    keepToken(offered) {
      token = local.get<string>('token') ?? token ?? offered
      local.set('token', token)
      return token
    },
  }

  /** Drops all that the host page keeps of the visitor. */
  async function forget() {
    token = undefined
    local.set('token')
    local.set('active')
    await forgetCalls()
  }

  return { api, changed, forget }
}

/** `crypto.randomUUID` is missing on plain HTTP. */
const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join('-')
