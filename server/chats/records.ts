import type {
  Activity,
  Attachment,
  Call,
  Failure,
  JsonObject,
  Message,
  Reply,
  Timer,
  Wake,
} from '../../protocol/chat.ts'
import type { ToolClass, ToolFacts } from '../../protocol/policy.ts'
import type { Settings } from '../../protocol/settings.ts'

/** Everything about a chat but its entries, stored as one document. */
export interface ChatState {
  settings: Settings
  activity: Activity
  run?: Run
  timers: TimerRecord[]
  /** Files that will go with the next message. */
  attached: Attachment[]
  hasLongDocuments?: boolean
  /** The agent that the chat has been handed to. */
  agent?: string
  readTo: number
  lastEntry: number
  lastStep: number
  /** The ids of the last three runs. */
  recentRuns: number[]
  /** Timers fired since the visitor last wrote. */
  wakesInARow: number
  /** The tab that the visitor last acted in. */
  tab?: string
  /** A digest of the network address that an anonymous visitor last wrote from. */
  address?: string
  /** A digest of what the model was last told of the page. */
  pageTold?: string
  timeZone: string
  language: string
}

export interface Run {
  /** The number of its first step. */
  id: number
  configVersion: number
  stepsLeft: number
  /** Steps that may yet call a tool which takes a round. */
  roundsLeft: number
  /** Paid so far, since its start or its last Continue. */
  credits: number
  /** Set while the run rests until the visitor resumes it or writes. */
  halted?: 'paused' | Failure
  /** Earlier runs that stay in the model's view: those that set the timer which started this one. */
  origins: number[]
  /** For a timer's run that came during a pause: the runs that the pause was in. */
  interrupts?: number[]
  /** The model has yet to be told that the visitor pressed Continue. */
  isContinued?: boolean
}

export interface TimerRecord extends Timer {
  /** As `agent` was when it was set. */
  agent?: string
  origins: number[]
}

/** `step` is the step that wrote an entry or, for a message or a wake, first heard it. */
export type MessageRecord = Message & { step: number | null; internal?: { files: SentFile[] } }
export type WakeRecord = Wake & { step: number | null; internal: { timer: string; origins: number[] } }
export type ReplyRecord = Reply & { step: number }
export type CallRecord = Call & { step: number; internal: CallInternals }
export type EntryRecord = MessageRecord | WakeRecord | ReplyRecord | CallRecord

/** What the model is told of a file. */
export type SentFile = { file_id: string; name: string; text?: string; isCut?: boolean; isImage?: boolean }

export interface CallInternals {
  /** The provider's id for the call. */
  callId: string
  /** Missing only for a call to a tool that does not exist. */
  tool?: CalledTool
  approved?: boolean
  /** When the call ends by itself, if it waits for the browser. */
  deadline?: number
  /** What the model reads, once the call has ended. */
  result?: string
}

/** The tool as it was when the model called it, so that a command can act on the call without its source. */
export interface CalledTool extends ToolFacts {
  ownName: string
  memberName?: string
  description: string
  schema: JsonObject
  approvalMs: number
  /** The page that the model saw, and what that page said of the tool. */
  page?: { url: string; class: ToolClass; describes: boolean }
}
