import { publicAddress, saltedMarker } from '../page/address.ts'
import { report } from '../page/report.ts'
import { watchAddress } from '../page/watch.ts'
import type { Shell } from '../shell.ts'
import { createToolbox } from '../tools/toolbox.ts'
import type { Served } from './handshake.ts'
import { lazyCalls } from './lazy-calls.ts'

/** What the widget may ask of the page. `changes` fires `change` when the address, the context or the tools change. */
export function serve(shell: Shell, changes: EventTarget, signal: AbortSignal) {
  const { options, session, local } = shell
  const salt = session.get<string>('salt') ?? randomId()
  session.set('salt', salt)
  /** In memory too, for when the host's storage is blocked as well. */
  let kept: Record<string, unknown> = {}
  const allKept = () => local.get<typeof kept>('kept') ?? kept

  const changed = () => changes.dispatchEvent(new Event('change'))
  const mark = saltedMarker(salt)
  const toolbox = createToolbox(shell, changed, signal)
  const calls = lazyCalls(shell, { toolbox, mark, changes }, signal)
  watchAddress(changed, signal)

  const api: Served = {
    ...calls.api,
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
      if (tools.length > 0) calls.prepare()
      return report(publicAddress(mark), tools, shell.context)
    },
    close: () => shell.pagehand.close(),
    status({ unread, active }) {
      shell.setUnread(unread)
      // An identified visitor's count is fetched again on the next page, where someone else may be signed in.
      const isPrivate = !!shell.identity
      local.set('unread', !isPrivate && unread)
      local.set(isPrivate ? 'activeIdentified' : 'active', active || (isPrivate && unread > 0))
      // The anonymous chat, if there was one, has gone along.
      if (isPrivate) local.set('active')
    },
    label(texts) {
      shell.setTexts?.(texts)
      const frame = shell.stage.querySelector('iframe')
      if (frame) frame.title = shell.texts.frameText
    },
    notify: (call) => shell.emit('call', call),
    warn: (message) => console.warn(`Pagehand: ${message}`),
    async identity() {
      const { identity } = shell
      try {
        const token = typeof identity === 'function' ? await Promise.race([identity(), tooLate()]) : identity
        // What cannot stand in a header would look like a network fault. The server says what is wrong with the rest.
        return token
          ? String(token)
              .trim()
              .replace(/[^\w.-]/g, '?')
          : undefined
      } catch (error) {
        console.error('Pagehand: the function given to identify() failed.', error)
        return false
      }
    },
    kept: (key) => allKept()[key],
    keep(key, value) {
      kept = { ...allKept(), [key]: value }
      local.set('kept', kept)
    },
  }

  /** Drops all that the host page keeps of the visitor. */
  async function forget() {
    kept = {}
    local.set('kept')
    local.set('active')
    local.set('activeIdentified')
    // Signing out must not fail with a chunk that cannot be fetched.
    await calls.forget().catch(reportError)
  }

  return { api, changed, forget }
}

const tooLate = () =>
  new Promise<never>((_, reject) => setTimeout(reject, 5_000, new Error('It gave no answer in 5 s.')))

/** `crypto.randomUUID` is missing on plain HTTP. */
const randomId = () => crypto.getRandomValues(new Uint32Array(4)).join('-')
