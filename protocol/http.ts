/**
 * The widget's routes, under /api/portals/:portal. Each needs `Authorization: Bearer TOKEN`, where the token
 * is 32 to 128 random characters of [A-Za-z0-9_-] that the browser made and keeps. For a visitor who is signed in,
 * `identityHeader` also holds the site's JWT; a stream ends when that expires.
 *
 *   POST /chats                       Opening → Snapshot
 *   GET  /chats                       → ChatSummary[], latest first
 *   DELETE /chats/:id                 for good, whatever it is doing
 *   POST /chats/:id/commands          Command → Receipt
 *   GET  /chats/:id/events?after&tab  server-sent events, each a ChatEvent as JSON, and a comment every 15 s
 *   GET  /chats/:id/entries?before    → EntryPage
 *   POST /chats/:id/files?id&name     the file's bytes → Upload. It then waits in the head for the next message.
 *   GET  /chats/:id/privacy           → PrivacyView
 *   DELETE /chats                     all of the visitor's chats, and all that is kept about them
 *   GET  /chats/:id/tools?tab         → ToolGroup[]
 *
 * A browser has six HTTP/1.1 connections to a host, so the server keeps few streams for each. It ends the oldest
 * with an event named `poll`. That tab then asks with `&once`, which sends what is new and ends, until the
 * visitor returns to it.
 *
 * Open to any origin, for the bridge to learn why its frame stays silent:
 *
 *   GET  /embedding?origin            → { problem?: string }
 */
import type { Activity } from './chat.ts'
import type { ToolFacts, Unavailable } from './policy.ts'
import type { Execution, Mode } from './settings.ts'
import type { ByLanguage, Text, TextKey } from './texts/index.ts'

export const identityHeader = 'Pagehand-Identity'

/** Written into the page at /widget/:portal, as JSON in `<script type="application/json" id="portal">`. */
export interface PortalView {
  key: string
  /** The heading of the chat. */
  title?: string
  /** A CSS hex colour. */
  accent?: string
  origins: string[]
  /** Where a reply's images may come from. */
  imageOrigins: string[]
  /** Markdown, for an empty chat. */
  greeting?: ByLanguage<string>
  prompts?: ByLanguage<string[]>
  /** The owner's words, in place of the catalogue's. */
  texts?: { [Key in TextKey]?: ByLanguage<Text> }
  /** What the visitor may choose from. */
  modes: Mode[]
  executions: Execution[]
  /** Whether visitors can attach files. */
  files?: boolean
  /** Whether the agent can set timers. */
  timers: boolean
}

/** Which chat to open. With neither field, it is the visitor's latest, or their first. */
export interface Opening {
  /** That chat, made if it is new. */
  id?: string
  /** That chat, if it is still the visitor's. */
  resume?: string
}

export interface ChatSummary {
  id: string
  /** The start of its first message. */
  title?: string
  activeAt: number
  status: Activity['status']
  timers: number
  unread: number
  /** When it next changes without the visitor, if it will. */
  dueAt?: number
}

export interface ToolListing extends ToolFacts {
  title: string
  description: string
}

/** The tools of one source, or of the page. Capabilities cannot be switched, and are not listed. */
export interface ToolGroup {
  key: string
  /** Left out for the page's group, whose title is in the catalogue. */
  title?: string
  unavailable?: Unavailable
  tools: ToolListing[]
}

export type FileProblem =
  'too-large' | 'too-many' | 'unsupported' | 'no-images' | 'locked' | 'not-utf8' | 'no-text' | 'damaged'

export interface Upload {
  problem?: FileProblem
}

/** Who gets what of a chat, and what is kept about its visitor. */
export interface PrivacyView {
  modelOperator?: string
  services: { title: string; personalData: 'pass' | 'mask' | 'stop' }[]
  notifiesStaff: boolean
  retentionDays?: number
  facts: { kind: 'memory' | 'variable'; name: string; value: string }[]
}

export const errorStatus = {
  'bad-request': 400,
  unauthorized: 401,
  forbidden: 403,
  blocked: 403,
  'not-found': 404,
  /** The call or timer has been answered, has ended or has fired. */
  'too-late': 409,
  'too-large': 413,
  /** Corrected arguments do not fit the tool's schema; the card stays open. */
  'bad-arguments': 422,
  'too-many': 429,
  /** The day's credits are used up. */
  'daily-limit': 429,
  internal: 500,
} as const
export type ErrorCode = keyof typeof errorStatus

/** The body of every refusal. `message` is for developers; visitors read the catalogue's text for `code`. */
export interface ErrorBody {
  error: { code: ErrorCode; message: string; fields?: string[] }
}
