/** The types that a site sees. They resolve without any other package. */
import type { Call, JsonObject } from '../protocol/chat.ts'
import type { Texts } from '../protocol/texts/launcher.ts'

export interface Pagehand {
  /**
   * Offers a function to the agent, in place of any tool of that name. Returns a function that takes it away.
   *
   * @example
   * const unregister = pagehand.registerTool({
   *   name: 'get_cart',
   *   description: 'Lists what is in the cart.',
   *   class: 'read',
   *   execute: () => cart.items,
   * })
   */
  registerTool<Input = JsonObject>(tool: ToolDefinition<Input>): () => void
  /** Tells the agent what is open, as data. Replaces the last context; without an argument, clears it. */
  setContext(context?: object): void
  open(): void
  close(): void
  /** Opens the chat and sends `text` as the visitor. */
  send(text: string): void
  /**
   * Says who is signed in, with a JWT that the site's backend signed. Call it on every page.
   * A function is asked again when its token has expired, and gives nothing if nobody is signed in.
   */
  identify(token: string | (() => MaybeToken | Promise<MaybeToken>)): void
  /** Signs out, and forgets the visitor. If the page is left before it is done, the next page finishes it. */
  reset(): Promise<void>
  /** Returns a function that stops listening. */
  on<Type extends keyof PagehandEvents>(type: Type, listener: (detail: PagehandEvents[Type]) => void): () => void
  /** Takes Pagehand off the page. The chat is kept, and goes on when Pagehand is started again. */
  destroy(): void
  /** Calls `use` now, so that `(window.pagehand ||= []).push(use)` works before and after the script has loaded. */
  push(use: (pagehand: Pagehand) => void): void
}

type MaybeToken = string | null | undefined

export interface PagehandEvents {
  open: undefined
  close: undefined
  /** How many replies the visitor has not seen. A new listener hears at once of any. */
  unread: number
  /** A call of any tool has changed state. */
  call: Pick<Call, 'id' | 'tool' | 'class' | 'state'>
  /** The chat could not be loaded. */
  error: Error
}

/** On the script tag each of these but `server` is a data attribute: `offsetX` is `data-offset-x`. */
export interface PagehandOptions extends Partial<Texts> {
  /** Such as `https://chat.example.com`. */
  server: string
  portal: string
  /** A CSS hex colour, for the launcher and the chat. */
  color?: string
  /** A BCP 47 tag. By default the page's, then the browser's. */
  language?: string
  position?: 'left' | 'right'
  /** Pixels from the side of the window. */
  offsetX?: number | string
  /** Pixels from the bottom of the window. */
  offsetY?: number | string
  zIndex?: number | string
  /** `none` is for a site with a button of its own. */
  launcher?: 'none'
  /** An element or a selector. The chat fills it, and is always open. */
  container?: Element | string
  /** Logs each registration and call to the console. */
  debug?: boolean
}

export type { Texts }

/** WebMCP's definition, with `class` and `describe` added. */
export interface ToolDefinition<Input = JsonObject> {
  name: string
  /** What the visitor reads. */
  title?: string
  /** What the model reads. */
  description: string
  /** The tool's effect: none, reversible or permanent. A tool that does not say always asks first. */
  class?: 'read' | 'write' | 'destructive'
  /** Stands in for `class`. */
  annotations?: { readOnlyHint?: boolean; consequentialHint?: boolean }
  inputSchema?: StandardSchema<Input> | JsonSchema
  /** The words on the approval card. It may throw, to refuse the arguments before the visitor is asked. */
  describe?(input: Input): string | Promise<string>
  execute(input: Input, call: { signal: AbortSignal }): unknown
}

export interface JsonSchema {
  '~standard'?: never
  [keyword: string]: unknown
}

/** The parts of Standard JSON Schema and Standard Schema that Pagehand uses. A zod 4 schema has both. */
export interface StandardSchema<Output> {
  readonly '~standard': {
    readonly types?: { readonly output: Output } | undefined
    readonly jsonSchema: { input(options: { target: 'draft-2020-12' }): object }
    validate?(value: unknown): Validation<Output> | Promise<Validation<Output>>
  }
}

type Validation<Output> =
  { readonly value: Output; readonly issues?: undefined } | { readonly issues: readonly { readonly message: string }[] }

declare global {
  interface Window {
    /** Until the script has loaded, a list of the functions that wait for it. */
    pagehand?: Pagehand | ((pagehand: Pagehand) => void)[]
  }
}
