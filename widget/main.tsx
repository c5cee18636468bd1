import { signal } from '@preact/signals'
import { render } from 'preact'
import type { PortalView } from '../protocol/http.ts'
import { App } from './app.tsx'
import { trackIdentity } from './connection/identity.ts'
import { randomId } from './connection/ids.ts'
import { openStorage } from './connection/storage.ts'
import { connect } from './link/handshake.ts'
import { setLanguage, t } from './locales/text.ts'
import { imageOrigins } from './markdown/addresses.ts'
import { startVisitor, type Visitor } from './state/visitor.ts'
import { focusChat } from './ui/focus.ts'

const portal: PortalView = JSON.parse(document.getElementById('portal')?.textContent ?? '')
const open = signal(false)
for (const origin of portal.imageOrigins) imageOrigins.add(origin)

// The bridge may call as soon as the port is open, so each method waits for the visitor.
const linked = connect(portal.origins, {
  async setOpen(value, focus) {
    await current
    open.value = value
    if (value && focus) focusChat()
  },
  async send(text) {
    const { session } = await current
    session.value.outbox.send(text)
  },
  async pageChanged() {
    const { session } = await current
    session.value.commands.pageChanged()
  },
  async identityChanged() {
    const [{ identity }, visitor] = await Promise.all([hosted, current])
    await identity.trust()
    await identity.renew()
    if (identity.subject !== visitor.subject) await restart()
  },
  async reset() {
    await restart((await hosted).browser.forget)
  },
})

const hosted = linked.then(async ({ bridge }) => {
  const host = await bridge.host()
  const accent = [host.color, portal.accent].find((color) => color && CSS.supports('color', color))
  if (accent) document.documentElement.style.setProperty('--accent', accent)
  const spoken = setLanguage(host.language, portal).then(() => {
    void bridge.label({
      openText: t('launcher.open'),
      frameText: t('launcher.frame'),
      unreadText: t('launcher.unread'),
      unavailableText: t('launcher.unavailable'),
    })
    document.title = t('launcher.frame')
  })
  open.value = host.open
  const identity = trackIdentity(bridge.identity)
  const browser = openStorage(portal.key, bridge)
  browser.onForgottenElsewhere(() => {
    identity.revoke()
    void restart()
  })
  return { bridge, host, identity, browser, spoken }
})

let current = start()

async function start(): Promise<Visitor> {
  const { browser, spoken, ...link } = await hosted
  const [token] = await Promise.all([browser.token(randomId()), link.identity.renew()])
  const [storage, anonymous] = await Promise.all([browser.of(link.identity.subject), browser.of()])
  const visitor = await startVisitor({
    ...link,
    portal,
    token,
    storage,
    anonymous,
    open,
    onChanged: () => void restart(),
  })
  // The texts have been loading beside the chat. Without them, the controls still work.
  await spoken.catch(reportError)
  render(<App visitor={visitor} />, document.body)
  return visitor
}

function restart(meanwhile?: () => Promise<void>) {
  current = current.then(async (visitor) => {
    visitor.end()
    render(null, document.body)
    await meanwhile?.()
    return start()
  })
  return current
}
