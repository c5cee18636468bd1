import { computed, effect } from '@preact/signals'
import { type Call, hasEnded } from '../../protocol/chat.ts'
import { signedIn } from '../connection/identity.ts'
import type { Chat } from '../state/chat.ts'
import type { Commands } from './commands.ts'
import type { Bridge } from './handshake.ts'

/**
 * Does this tab's part of every open page call, one at a time and in order. Returns how to stop taking more.
 * A call that is running then goes on to its result, unless `ended` aborts.
 */
export function servePageCalls(chat: Chat, commands: Commands, bridge: Bridge, tab: string, ended: AbortSignal) {
  const openCalls = computed(() =>
    chat.entries.value.filter(
      (entry): entry is Call => entry.kind === 'call' && entry.page?.tab === tab && !hasEnded(entry),
    ),
  )
  // An entry is replaced whenever it changes, so each state of a call is served once.
  const served = new WeakSet<Call>()
  const claimed = new Set<number>()
  let running: { id: number; key: string } | undefined
  let busy = false
  let stopped = false

  const isOpen = (id: number) => openCalls.peek().some((call) => call.id === id)
  const isDue = (call: Call) =>
    !stopped && !served.has(call) && call.state !== 'asking' && !(call.state === 'running' && claimed.has(call.id))

  async function serve({ id, state, page, tool, input, proposed }: Call) {
    const key = `${await chat.id}:${id}`
    const called = { key, name: page?.name ?? tool, ...(page?.action && { action: page.action }) }
    if (state === 'running') return commands.send({ type: 'result', call: id, outcome: await bridge.recover(key) })

    // Corrected arguments must pass the tool's own check too, though the card's words came from the proposed ones.
    const corrected = proposed && (await bridge.inspect({ ...called, input }))
    const inspection =
      corrected?.status === 'failed' ? corrected : await bridge.inspect({ ...called, input: proposed ?? input })
    if (state === 'describing') return commands.send({ type: 'describe', call: id, inspection })

    const { value } = await commands.send({ type: 'claim', call: id, inspection })
    if (!value?.granted || !isOpen(id) || ended.aborted) return
    claimed.add(id)
    running = { id, key }
    ended.addEventListener('abort', onEnded)
    const outcome = await bridge.run({ ...called, input }, { url: inspection.url, timeoutMs: value.granted.timeoutMs })
    ended.removeEventListener('abort', onEnded)
    running = undefined
    return commands.send({ type: 'result', call: id, outcome })
  }

  async function serveAll() {
    busy = true
    for (let call = openCalls.peek().find(isDue); call; call = openCalls.peek().find(isDue)) {
      served.add(call)
      await serve(call).catch(reportError)
    }
    busy = false
  }

  // A tool may itself sign the visitor in. Its chat goes along, and so does its result.
  const onEnded = () => ended.reason === signedIn || abort()

  function abort() {
    if (running) void bridge.abort(running.key)
    running = undefined
  }

  const stop = effect(() => {
    const hasWork = openCalls.value.some(isDue)
    if (running && !isOpen(running.id)) abort()
    if (hasWork && !busy) void serveAll()
  })

  return () => {
    stopped = true
    stop()
  }
}
