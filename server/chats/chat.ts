import { type Activity, hasEnded } from '../../protocol/chat.ts'
import type {
  CallRecord,
  ChatState,
  EntryRecord,
  MessageRecord,
  ReplyRecord,
  TimerRecord,
  WakeRecord,
} from './records.ts'

export interface ChatKey {
  id: string
  project: string
  portal: string
  visitor: string
}

/** Whether an entry can still change. Only these are loaded for a change, so its cost does not grow with the chat. */
export function isOpen(entry: EntryRecord) {
  if (entry.kind === 'call') return !hasEnded(entry)
  if (entry.kind === 'reply') return entry.state === 'writing' || entry.state === 'cut'
  return entry.step === null
}

/** A chat during one transaction. Change it in place; `Chats.change` stores the difference. */
export class Chat {
  readonly key: ChatKey
  readonly state: ChatState
  /** The entries that were open at the start, and those added since. */
  readonly entries: EntryRecord[]
  readonly now = Date.now()

  constructor(key: ChatKey, state: ChatState, entries: EntryRecord[]) {
    this.key = key
    this.state = state
    this.entries = entries
  }

  add<Entry extends EntryRecord>(fields: Omit<Entry, 'id' | 'at'>): Entry {
    const entry = { id: ++this.state.lastEntry, at: this.now, ...fields } as Entry
    this.entries.push(entry)
    return entry
  }

  putTimer(timer: TimerRecord) {
    this.takeTimer(timer.id)
    this.state.timers = [...this.state.timers, timer].sort((a, b) => a.dueAt - b.dueAt)
  }

  /** Removes a pending timer, and with it any mute that it holds. */
  takeTimer(id: string) {
    const timer = this.state.timers.find((timer) => timer.id === id)
    this.state.timers = this.state.timers.filter((other) => other !== timer)
    return timer
  }

  get openCalls() {
    return this.entries.filter((entry): entry is CallRecord => entry.kind === 'call' && isOpen(entry))
  }

  /** The open calls that go on without a Continue. */
  get activeCalls() {
    return this.openCalls.filter((call) => call.state !== 'paused')
  }

  get openReply() {
    return this.entries.find((entry): entry is ReplyRecord => entry.kind === 'reply' && isOpen(entry))
  }

  get muted() {
    return this.state.timers.some((timer) => timer.mutes)
  }

  /** What the model has yet to hear, but for messages that a mute holds back. */
  get unheard() {
    const muted = this.muted
    return this.entries.filter(
      (entry): entry is MessageRecord | WakeRecord => entry.step === null && !(muted && entry.kind === 'message'),
    )
  }

  /** Whether the model has a turn coming once the open calls have ended. */
  get wantsStep() {
    const { run } = this.state
    return this.unheard.length > 0 || (run !== undefined && !run.halted)
  }

  get activity(): Activity {
    const calls = this.activeCalls
    const halted = this.state.run?.halted
    if (calls.some((call) => call.state === 'asking')) return { status: 'waiting' }
    if (calls.length > 0 || this.wantsStep) return { status: 'working' }
    if (!halted) return { status: 'idle' }
    return halted === 'paused' ? { status: 'paused' } : { status: 'failed', failure: halted }
  }

  /** When a worker next has something to do here. A timer waits its turn behind a run. */
  get dueAt(): number | null {
    const calls = this.activeCalls
    if (this.openReply?.state === 'writing') return this.now
    if (calls.length > 0) return Math.min(...calls.map((call) => call.internal.deadline ?? this.now))
    if (this.wantsStep) return this.now
    return this.state.timers[0]?.dueAt ?? null
  }
}
