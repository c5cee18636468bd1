import { signal } from '@preact/signals'
import { render } from 'preact'
import type { PortalView } from '../protocol/http.ts'
import { App } from './app.tsx'
import { openStorage } from './connection/storage.ts'
import { connect } from './link/handshake.ts'
import { setLanguage } from './locales/text.ts'
import { type Session, startSession } from './state/session.ts'
import { focusChat } from './ui/focus.ts'

const portal: PortalView = JSON.parse(document.getElementById('portal')?.textContent ?? '')
const storage = openStorage(portal.key)
const open = signal(false)

// The bridge may call as soon as the port is open, so each method waits for the session.
const linked = connect(portal.origins, {
  async setOpen(value, focus) {
    await current
    open.value = value
    if (value && focus) focusChat()
  },
  async send(text) {
    const { outbox } = await current
    outbox.send(text)
  },
  async pageChanged() {
    const { commands } = await current
    commands.pageChanged()
  },
  async reset() {
    await restart(storage.forget)
  },
})

const hosted = linked.then(async ({ bridge }) => {
  const host = await bridge.host()
  const accent = [host.color, portal.accent].find((color) => color && CSS.supports('color', color))
  if (accent) document.documentElement.style.setProperty('--accent', accent)
  setLanguage(host.language)
  open.value = host.open
  return { bridge, host }
})

let current = start()
storage.onForgottenElsewhere(() => void restart())

async function start(): Promise<Session> {
  const session = await startSession({ ...(await hosted), portal, storage, open, onGone: () => void restart() })
  render(<App key={session} session={session} />, document.body)
  return session
}

function restart(meanwhile?: () => Promise<void>) {
  current = current.then(async (session) => {
    session.end()
    await meanwhile?.()
    return start()
  })
  return current
}
