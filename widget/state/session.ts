import { computed, type ReadonlySignal, signal } from '@preact/signals'
import type { Action } from '../../protocol/commands.ts'
import type { ErrorCode, PortalView, ToolGroup } from '../../protocol/http.ts'
import type { Host } from '../../protocol/link.ts'
import { createApi } from '../connection/api.ts'
import type { Identity } from '../connection/identity.ts'
import type { Storage } from '../connection/storage.ts'
import { createCommands } from '../link/commands.ts'
import type { Bridge } from '../link/handshake.ts'
import { servePageCalls } from '../link/page-calls.ts'
import { reportStatus } from '../link/status.ts'
import { openChat } from './chat.ts'
import { openOutbox } from './outbox.ts'
import { trackUnread } from './unread.ts'

export type Session = Awaited<ReturnType<typeof startSession>>

interface Surroundings {
  portal: PortalView
  bridge: Bridge
  host: Host
  token: string
  identity: Identity
  storage: Storage
  open: ReadonlySignal<boolean>
  /** The chat is no longer this visitor's, or the visitor is no longer who they were. */
  onGone(): void
}

/** One visitor's chat in this frame: all that the screen shows, and all that it can do. */
export async function startSession({ portal, bridge, host, token, identity, storage, open, onGone }: Surroundings) {
  const ending = new AbortController()
  const { subject } = identity
  const api = createApi({ portal: portal.key, token, identity, onSignedOut }, ending.signal)
  const chat = openChat(api, host.tab, leave)
  const commands = createCommands(api, chat.id, bridge, host)

  /** Why the visitor's last action was refused. */
  const refusal = signal<ErrorCode>()
  const outbox = await openOutbox(chat, commands, storage, (code) => {
    refusal.value = code
  })

  const visible = signal(!document.hidden)
  const onVisibility = () => {
    visible.value = !document.hidden
  }
  addEventListener('visibilitychange', onVisibility, { signal: ending.signal })
  const watching = computed(() => open.value && visible.value)

  const unread = trackUnread(chat, commands, watching)
  const stops = [
    unread.stop,
    reportStatus(chat, outbox, unread.count, bridge),
    servePageCalls(chat, commands, bridge, host.tab),
  ]

  function leave() {
    if (!ending.signal.aborted) onGone()
    ending.abort()
  }

  function onSignedOut(problem?: string) {
    if (problem) {
      identity.distrust()
      void bridge.warn(`The visitor is anonymous, because the token given to identify() was refused. ${problem}`)
    }
    leave()
  }

  return {
    portal,
    subject,
    chat,
    commands,
    outbox,
    refusal,
    watching,
    reachable: api.reachable,

    /** Does what the visitor asked for. A refusal is shown, and returned. */
    async act(action: Action) {
      refusal.value = undefined
      const { refused } = await commands.send(action)
      if (refused) refusal.value = refused.code
      return refused
    },

    listTools: async () => api.request<ToolGroup[]>(`/chats/${await chat.id}/tools?tab=${host.tab}`),

    /** Missing where the chat is a part of the page. */
    close: host.inline ? undefined : () => void bridge.close(),

    end() {
      ending.abort()
      for (const stop of stops) stop()
    },
  }
}
