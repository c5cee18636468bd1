/**
 * What the loader and frame.js know of each other. A site may bundle a loader and keep it for years,
 * while frame.js always comes from the server: add to these types, and never change what is here.
 */
import type { JsonObject } from '../protocol/chat.ts'
import type { PageTool } from '../protocol/commands.ts'
import type { WidgetApi } from '../protocol/link.ts'
import type { Pagehand, PagehandEvents, PagehandOptions, Texts, ToolDefinition } from './api.ts'

/** The loader's side. */
export interface Shell {
  /** With `server` absolute, and without a final slash. */
  readonly options: PagehandOptions
  readonly texts: Texts
  readonly pagehand: Pagehand
  /** Holds the launcher, inside the shadow root. */
  readonly stage: HTMLElement
  readonly launcher: HTMLButtonElement
  readonly session: Store
  readonly local: Store
  readonly tab: { id?: string }
  readonly tools: ReadonlyMap<string, Tool>
  context?: JsonObject
  identity?: Parameters<Pagehand['identify']>[0]
  open: boolean
  defineTool(definition: ToolDefinition<unknown>): Tool
  emit<Type extends keyof PagehandEvents>(type: Type, detail?: PagehandEvents[Type]): void
  setUnread(count: number): void
  /** Texts for whatever the site's options leave open. They are kept for the next page in this language. */
  setTexts?(texts: Texts): void
  /** The frame has given up and removed itself. The next sign of interest mounts a new one. */
  fail(error: Error): void
}

/** The side of frame.js. Calls wait until the widget is there. */
export type Frame = WidgetApi

export interface FrameModule {
  mount(shell: Shell, lifetime: AbortSignal): Frame
}

/** A page tool that has been checked, wherever it came from. */
export interface Tool {
  listing: PageTool
  definition: ToolDefinition<unknown>
}

/** JSON values, kept for one portal. Where the browser refuses, nothing is kept. */
export interface Store {
  get<Value>(key: string): Value | undefined
  /** A falsy value is removed. */
  set(key: string, value?: unknown): void
}
