/**
 * The bridge and the widget meet in two messages, and from then on speak only over a private port:
 *
 *   1. The widget posts `hello` to its parent.
 *   2. The bridge checks that it came from its own frame and the server's origin, and answers `port` with a MessagePort.
 *   3. The widget checks that this came from its parent and one of the portal's origins.
 *
 * Each side then guards that port, and exposes its interface on it.
 */
import type { ActionTerms } from './actions.ts'
import type { Call, JsonObject } from './chat.ts'
import type { Inspection, PageOutcome, PageReport } from './commands.ts'
import type { Texts } from './texts/launcher.ts'

export const hello = 'pagehand:hello'
export const port = 'pagehand:port'

/**
 * Comlink follows any property path, to read, write or construct, and `send.constructor` is `Function`.
 * Called before `expose` and `wrap`, this lets through only answers, and calls to `api`'s own methods.
 */
export function guard(link: MessagePort, api: object) {
  link.addEventListener('message', (event) => {
    const { type, path, argumentList } = event.data ?? {}
    const isAnswer = (type === 'RAW' || type === 'HANDLER') && !argumentList
    const isCall = type === 'APPLY' && Array.isArray(path) && path.length === 1 && Object.hasOwn(api, path[0])
    if (!isAnswer && !isCall) event.stopImmediatePropagation()
  })
}

/** What the widget needs of its host before it starts. */
export interface Host {
  /** Names this browser tab, across its page loads. */
  tab: string
  open: boolean
  /** A BCP 47 tag. */
  language: string
  /** Wins over the portal's accent. */
  color?: string
  /** The chat is a part of the page, so it cannot be closed. */
  inline?: boolean
}

export interface PageCall {
  /** Unique across chats. */
  key: string
  name: string
  input: JsonObject
  action?: ActionTerms
}

/** A run is using website actions in this tab. */
export interface Acting {
  /** The action whose card is open. */
  open?: PageCall
  texts: { acting: string; stop: string }
}

export interface WidgetStatus {
  unread: number
  /** A run or a timer is pending, so the next page should wake the frame. */
  active: boolean
}

/** What the site's `call` listeners hear whenever a call's state changes. */
export type CallNotice = Pick<Call, 'id' | 'tool' | 'class' | 'state'>

/** Offered to the widget. Nothing here rejects because of the site's code. */
export interface BridgeApi {
  host(): Host
  page(): PageReport
  inspect(call: PageCall): Promise<Inspection>
  /** Runs a claimed call if the page is still at `url`, and resolves once the page has settled. */
  run(call: PageCall, claim: { url: string; timeoutMs: number }): Promise<PageOutcome>
  abort(key: string): void
  /** How a call ended that an earlier page of this tab had claimed. Resolves once this page has settled. */
  recover(key: string): Promise<PageOutcome>
  /** Shows the visitor that the agent is acting, or no longer is. Resolves to true if they press the page's Stop. */
  attend(acting?: Acting): Promise<boolean | undefined> | undefined
  close(): void
  status(status: WidgetStatus): void
  /** The launcher's texts in the visitor's language, which the loader is too small to carry. */
  label(texts: Texts): void
  notify(call: CallNotice): void
  warn(message: string): void
  /** The site's token for the visitor, asked for anew if the site gave a function. False if that failed. */
  identity(): string | undefined | false
  /** The host's storage, for a frame whose own is blocked. It holds JSON. */
  kept(key: string): unknown
  keep(key: string, value: unknown): void
}

/** Offered to the bridge. By design, nothing here approves a call or changes a setting. */
export interface WidgetApi {
  /** `focus` is false when the chat reopens by itself after a page load. */
  setOpen(open: boolean, focus: boolean): void
  send(text: string): void
  /** The address, the context or the set of tools has changed. */
  pageChanged(): void
  /** The site has called `identify`. Resolves once the chat is that visitor's. */
  identityChanged(): Promise<void>
  /** Forgets the visitor, and all that the browser keeps for them. */
  reset(): Promise<void>
}
