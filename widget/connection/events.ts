import type { ChatEvent } from '../../protocol/events.ts'
import type { Api } from './api.ts'
import { backoff, pause } from './backoff.ts'
import { eventReader } from './sse.ts'

/** Two missed heartbeats and some slack. */
const silenceMs = 35_000
const pollMs = 1_500

interface Follower {
  /** The stream's address, from the last change that was seen. */
  path(): string
  /** Aborts when the events are no longer wanted. */
  left: AbortSignal
  onEvent(event: ChatEvent): void
  /** The server no longer knows the chat. */
  onGone(): void
}

/** Follows a chat's events through every kind of interruption. */
export async function follow(api: Api, { path, left, onEvent, onGone }: Follower) {
  let turn = new AbortController()
  let polling = false
  let frozen = false
  let failures = 0

  function onReturn() {
    if (!polling || document.hidden) return
    polling = false
    turn.abort()
  }

  // An open request would keep the host's page out of the back/forward cache, and is dead after it.
  function onTransition({ type }: Event) {
    if (frozen === (type === 'pagehide')) return
    frozen = !frozen
    turn.abort()
  }

  const listening = { signal: left }
  for (const type of ['visibilitychange', 'focus', 'pointerdown']) addEventListener(type, onReturn, listening)
  for (const type of ['pagehide', 'pageshow']) addEventListener(type, onTransition, listening)

  async function listen(signal: AbortSignal) {
    let heardAt = Date.now()
    const watchdog = setInterval(() => Date.now() - heardAt > silenceMs && turn.abort(), 5_000)
    const feed = eventReader((name, data) => {
      if (name === 'poll') polling = true
      else onEvent(JSON.parse(data))
    })
    try {
      const response = await api.open(path() + (polling ? '&once' : ''), signal)
      if (response.status === 404) return onGone()
      api.obstacle.value = response.ok ? undefined : 'offline'
      if (!response.ok || !response.body) return
      failures = 0
      const reader = response.body.getReader()
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        heardAt = Date.now()
        feed(chunk.value)
      }
    } catch {
      // A stream that breaks is routine. Only failing to get it back is worth the visitor's notice.
      if (failures > 0 && !signal.aborted) api.obstacle.value = 'offline'
    } finally {
      clearInterval(watchdog)
    }
  }

  while (!left.aborted) {
    turn = new AbortController()
    const signal = AbortSignal.any([left, turn.signal])
    if (!frozen) await listen(signal)
    await pause(Math.max(polling ? pollMs : 0, backoff(failures++)), signal)
    turn.abort()
  }
}
