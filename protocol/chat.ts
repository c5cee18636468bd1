import type { ActionTerms } from './actions.ts'
import type { Refusal, ToolClass } from './policy.ts'
import type { Settings } from './settings.ts'

export type Json = string | number | boolean | null | Json[] | JsonObject
export type JsonObject = { [key: string]: Json }

/** One line of the transcript. Ids count up within a chat; times are epoch milliseconds on the server's clock. */
export type Entry = Message | Reply | Call | Wake

interface Line {
  id: number
  at: number
}

/** What the visitor wrote. */
export interface Message extends Line {
  kind: 'message'
  text: string
  /** The id of the command that sent it, by which a widget knows its own. */
  command: string
  files?: Attachment[]
}

export interface Attachment {
  id: string
  name: string
}

/** What the model wrote in one step. It may be empty, and then shows nothing. */
export interface Reply extends Line {
  kind: 'reply'
  /** While `writing`, the text travels in `text` events. A `cut` reply is emptied when its step restarts. */
  state: 'writing' | 'done' | 'stopped' | 'cut'
  text: string
}

/** A timer fired here. */
export interface Wake extends Line {
  kind: 'wake'
  title: string
}

/**
 * describing: the page is asked for the card's words. asking: a card or a question is open.
 * ready: free to run, and not yet started or claimed. paused: it waits for Continue.
 */
export type OpenState = 'paused' | 'describing' | 'asking' | 'ready' | 'running'
const endStates = ['done', 'failed', 'declined', 'expired', 'not-run', 'cancelled', 'unknown'] as const
export type EndState = (typeof endStates)[number]

/** Why a call ended as it did. The visitor reads it from the catalogue. */
export type Cause =
  | Refusal
  | 'unknown-tool'
  | 'bad-arguments'
  | 'too-many-calls'
  | 'hourly-limit'
  | 'personal-data'
  | 'stopped'
  | 'visitor-wrote'
  | 'page-moved'
  | 'page-changed'
  | 'page-refused'
  | 'tool-removed'
  | 'timed-out'
  | 'interrupted'

/** One use of a tool. Its result goes to the model, and never to the browser. */
export interface Call extends Line {
  kind: 'call'
  state: OpenState | EndState
  cause?: Cause
  /** The name that the model used. */
  tool: string
  /** For a built-in tool this is only a fallback: the catalogue has its title, under `tool`. */
  title: string
  isBuiltIn?: boolean
  class: ToolClass
  /** `chat` is a capability; `visitor` is a question, whose input is `{ question, choices? }`. */
  runsIn: 'server' | 'page' | 'chat' | 'visitor'
  input: JsonObject
  /** What the model proposed, where the visitor corrected it. `words` then describe this, not `input`. */
  proposed?: JsonObject
  /** What the page's `describe` said. */
  words?: string
  /** Present while an approval card is open. */
  card?: { description: string; schema: JsonObject; canAllow: boolean }
  /** When an open card or question expires. */
  expiresAt?: number
  /** For a page call: the only tab that may run it, and the tool's name there. */
  page?: { tab: string; name: string; action?: ActionTerms }
  /** The documents that its result came from. */
  citations?: Citation[]
  /** The visitor's reason for declining, or their answer to a question. */
  note?: string
}

export interface Citation {
  title: string
  url?: string
}

export const hasEnded = (call: Pick<Call, 'state'>) => (endStates as readonly string[]).includes(call.state)

export interface Timer {
  id: string
  title: string
  dueAt: number
  /** Until it fires or is cancelled, the visitor's messages are kept and not answered. */
  mutes: boolean
}

export type Failure = 'provider' | 'busy' | 'timeout' | 'cut' | 'limit' | 'internal'

/** waiting: a card or a question holds the run. paused: its steps are used up. */
export type Activity = { status: 'idle' | 'working' | 'waiting' | 'paused' } | { status: 'failed'; failure: Failure }

/** Everything about a chat but its transcript. */
export interface Head {
  activity: Activity
  settings: Settings
  /** Pending, soonest first. */
  timers: Timer[]
  /** Files that will go with the next message. */
  attached?: Attachment[]
  /** The last entry that the visitor has seen. */
  readTo: number
}
