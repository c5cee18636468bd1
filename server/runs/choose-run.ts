import { endCall } from '../chats/calls.ts'
import type { Chat } from '../chats/chat.ts'
import type { WakeRecord } from '../chats/records.ts'
import { metrics } from '../metering/metrics.ts'
import { grant } from '../projects/grant.ts'
import type { Portal } from '../projects/portal.ts'

/** Between steps: whatever the model has not heard starts a new run, and a timer fires only when none is going. */
export function chooseRun(chat: Chat, portal: Portal, configVersion: number) {
  const { state } = chat
  const { run } = state
  const pausedCalls = chat.openCalls
  if (run && (run.stepsLeft === 0 || pausedCalls.length > 0)) run.halted ??= 'paused'
  if (!chat.wantsStep) fireTimer(chat)
  if (chat.unheard.length === 0) return

  const wakes = chat.unheard.filter((entry) => entry.kind === 'wake')
  const isTimersAlone = wakes.length === chat.unheard.length
  for (const call of pausedCalls)
    endCall(call, { state: 'cancelled', cause: isTimersAlone ? 'too-many-calls' : 'visitor-wrote' })
  state.run = {
    id: state.lastStep + 1,
    ...grant(portal, configVersion),
    origins: wakes.flatMap((wake) => wake.internal.origins),
    interrupts: isTimersAlone && run?.halted === 'paused' ? [run.origins[0] ?? run.id, run.id] : undefined,
  }
  state.recentRuns = [...state.recentRuns.slice(-2), state.run.id]
}

/** The model has had its last word. A pause that a timer broke into comes back, with its Continue. */
export function endRun({ state }: Chat, portal: Portal) {
  const { interrupts, configVersion = 0 } = state.run ?? {}
  state.run = interrupts && {
    id: state.lastStep + 1,
    ...grant(portal, configVersion),
    origins: interrupts,
    halted: 'paused',
  }
}

function fireTimer(chat: Chat) {
  const [timer] = chat.state.timers
  if (!timer || timer.dueAt > chat.now) return
  chat.takeTimer(timer.id)
  chat.state.wakesInARow++
  metrics.lateness.observe((chat.now - timer.dueAt) / 1000)
  chat.add<WakeRecord>({
    kind: 'wake',
    title: timer.title,
    step: null,
    internal: { timer: timer.id, origins: timer.origins },
  })
}
