import { computed, type ReadonlySignal, signal } from '@preact/signals'
import type { ErrorCode, Opening, PortalView } from '../../protocol/http.ts'
import type { Host } from '../../protocol/link.ts'
import { createApi } from '../connection/api.ts'
import { type Identity, signedIn } from '../connection/identity.ts'
import { randomId } from '../connection/ids.ts'
import type { Storage } from '../connection/storage.ts'
import type { Bridge } from '../link/handshake.ts'
import { reportStatus } from '../link/status.ts'
import { watchChats } from './chat-list.ts'
import { openOutbox } from './outbox.ts'
import { openRecent } from './recent.ts'
import { openSession } from './session.ts'

export type Visitor = Awaited<ReturnType<typeof startVisitor>>

interface Surroundings {
  portal: PortalView
  bridge: Bridge
  host: Host
  token: string
  identity: Identity
  storage: Storage
  /** What this browser keeps for a visitor who is not identified. */
  anonymous: Storage
  open: ReadonlySignal<boolean>
  /** The visitor is no longer who they were. */
  onChanged(): void
}

/** One visitor in this frame: their chats, and a session for the one that is shown. */
export async function startVisitor({ token, identity, storage, anonymous, open, onChanged, ...place }: Surroundings) {
  const { portal, bridge, host } = place
  const ending = new AbortController()
  const { subject } = identity
  const api = createApi({ portal: portal.key, token, identity, onSignedOut }, ending.signal)

  /** Why the visitor's last action was refused. */
  const refusal = signal<ErrorCode>()
  const [outbox, recent] = await Promise.all([openOutbox(storage, refusal), openRecent(storage, host.tab, subject)])

  const visible = signal(!document.hidden)
  const onVisibility = () => {
    visible.value = !document.hidden
  }
  addEventListener('visibilitychange', onVisibility, { signal: ending.signal })
  const watching = computed(() => open.value && visible.value)

  const shared = { ...place, api, outbox, recent, refusal, watching, onGone: drop }
  const session = signal(openSession(shared, { resume: recent.shown }))
  session.value.outbox.sendKept()
  if (subject) void session.value.chat.id.then((id) => outbox.takeAlong(id, anonymous))
  const chats = watchChats(api, session, visible, outbox.waiting)
  const stops = [chats.stop, reportStatus(session, chats, bridge)]

  function show(opening: Opening) {
    if (ending.signal.aborted) return
    refusal.value = undefined
    const { chat, unread, leave } = session.value
    chats.amend(chat.key.value, (summary) => [{ ...summary, unread: unread.value }])
    leave()
    session.value = openSession(shared, opening)
  }

  /** Erases what this browser keeps of a chat that the server no longer has. */
  function drop(id: string) {
    outbox.drafts.set(id, '')
    recent.forget(id)
    chats.amend(id, () => [])
    if (session.value.chat.key.value !== id) return
    session.value.end()
    show({})
  }

  /** For a chat that the visitor has deleted: its unsent messages go too. */
  function forget(id: string) {
    outbox.discard(id)
    drop(id)
  }

  function finish() {
    ending.abort(!subject && identity.subject && signedIn)
  }

  function onSignedOut(problem?: string) {
    if (problem) {
      identity.distrust()
      void bridge.warn(`The visitor is anonymous, because the token given to identify() was refused. ${problem}`)
    }
    onChanged()
    finish()
  }

  return {
    subject,
    api,
    storage,
    session,
    chats,
    drafts: outbox.drafts,
    startChat: () => show({ id: randomId() }),
    showChat: (id: string) => id !== session.value.chat.key.value && show({ resume: id }),
    forget,

    end() {
      finish()
      session.value.end()
      for (const stop of stops) stop()
    },
  }
}
