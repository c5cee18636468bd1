import { computed, type ReadonlySignal, type Signal } from '@preact/signals'
import type { Action } from '../../protocol/commands.ts'
import type { ErrorCode, Opening, PortalView } from '../../protocol/http.ts'
import type { Host } from '../../protocol/link.ts'
import type { Api } from '../connection/api.ts'
import { reportActing } from '../link/acting.ts'
import { createCommands } from '../link/commands.ts'
import type { Bridge } from '../link/handshake.ts'
import { servePageCalls } from '../link/page-calls.ts'
import { reportCalls } from '../link/status.ts'
import { openChat } from './chat.ts'
import type { Outbox } from './outbox.ts'
import type { Recent } from './recent.ts'
import { trackUnread } from './unread.ts'

export type Session = ReturnType<typeof openSession>

/** What all of a visitor's chats have in common. */
interface Shared {
  portal: PortalView
  bridge: Bridge
  host: Host
  api: Api
  outbox: Outbox
  recent: Recent
  refusal: Signal<ErrorCode | undefined>
  watching: ReadonlySignal<boolean>
  /** That chat has been deleted, or is no longer this visitor's. */
  onGone(chat: string): void
}

/** One chat while it is the one shown: all that the screen shows of it, and all that it can do. */
export function openSession(shared: Shared, opening: Opening) {
  const { portal, bridge, host, api, recent, refusal, watching, onGone } = shared
  const [leaving, ending] = [new AbortController(), new AbortController()]
  const left = AbortSignal.any([api.ended, leaving.signal])
  const ended = AbortSignal.any([api.ended, ending.signal])

  const chat = openChat(api, opening, { tab: host.tab, left, onGone })
  const commands = createCommands(api, chat.id, bridge, host, left)
  const outbox = shared.outbox.of(chat, commands)
  const transcript = recent.follow(chat)
  const unread = trackUnread(chat, commands, watching)
  const stops = [
    unread.stop,
    transcript.stop,
    reportCalls(chat, bridge),
    servePageCalls(chat, commands, bridge, host.tab, ended),
    reportActing(chat, commands, bridge, host.tab),
  ]

  /** Stops following the chat. A message on its way still arrives, and a call that is running is still reported. */
  function leave() {
    leaving.abort()
    for (const stop of stops.splice(0)) stop()
  }

  return {
    portal,
    tab: host.tab,
    api,
    chat,
    commands,
    outbox,
    refusal,
    watching,
    unread: unread.count,
    /** What to show, which until the server has answered is what this browser remembers. */
    transcript: transcript.entries,
    obstacle: api.obstacle,

    /** Whether the next page should wake the frame for this chat. Unknown until it has loaded. */
    pending: computed(() => {
      const head = chat.head.value
      return outbox.unsent.value.length > 0 || (head && (chat.busy.value || head.timers.length > 0))
    }),

    /** Does what the visitor asked for. A refusal is shown, and returned. */
    async act(action: Action) {
      refusal.value = undefined
      const { refused } = await commands.send(action)
      if (refused) refusal.value = refused.code
      return refused
    },

    /** Missing where the chat is a part of the page. */
    close: host.inline ? undefined : () => void bridge.close(),

    leave,
    /** Also aborts a call that is running. */
    end() {
      leave()
      ending.abort()
    },
  }
}
