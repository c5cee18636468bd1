import { signal } from '@preact/signals'
import { render } from 'preact'
import type { PortalView } from '../protocol/http.ts'
import { App } from './app.tsx'
import { trackIdentity } from './connection/identity.ts'
import { randomId } from './connection/ids.ts'
import { openStorage } from './connection/storage.ts'
import { connect } from './link/handshake.ts'
import { setLanguage } from './locales/text.ts'
import { imageOrigins } from './markdown/addresses.ts'
import { type Session, startSession } from './state/session.ts'
import { focusChat } from './ui/focus.ts'

const portal: PortalView = JSON.parse(document.getElementById('portal')?.textContent ?? '')
const open = signal(false)
for (const origin of portal.imageOrigins) imageOrigins.add(origin)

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
  async identityChanged() {
    const [{ identity }, session] = await Promise.all([hosted, current])
    await identity.trust()
    await identity.renew()
    if (identity.subject !== session.subject) await restart()
  },
  async reset() {
    await restart((await hosted).browser.forget)
  },
})

const hosted = linked.then(async ({ bridge }) => {
  const host = await bridge.host()
  const accent = [host.color, portal.accent].find((color) => color && CSS.supports('color', color))
  if (accent) document.documentElement.style.setProperty('--accent', accent)
  setLanguage(host.language)
  open.value = host.open
  const identity = trackIdentity(bridge.identity)
  const browser = openStorage(portal.key, bridge)
  browser.onForgottenElsewhere(() => {
    identity.revoke()
    void restart()
  })
  return { bridge, host, identity, browser }
})

let current = start()

async function start(): Promise<Session> {
  const { browser, ...link } = await hosted
  const [token] = await Promise.all([browser.token(randomId()), link.identity.renew()])
  const storage = await browser.of(link.identity.subject)
  const session = await startSession({ ...link, portal, token, storage, open, onGone: () => void restart() })
  render(<App key={session} session={session} />, document.body)
  return session
}

function restart(meanwhile?: () => Promise<void>) {
  current = current.then(async (session) => {
    session.end()
    render(null, document.body)
    await meanwhile?.()
    return start()
  })
  return current
}
