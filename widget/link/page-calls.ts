import { computed, effect } from '@preact/signals'
import { type Call, hasEnded } from '../../protocol/chat.ts'
import type { Chat } from '../state/chat.ts'
import type { Commands } from './commands.ts'
import type { Bridge } from './handshake.ts'

/** Does this tab's part of every open page call, one at a time and in order. Returns how to stop. */
export function servePageCalls(chat: Chat, commands: Commands, bridge: Bridge, tab: string) {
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

  const isOpen = (id: number) => openCalls.peek().some((call) => call.id === id)
  const isDue = (call: Call) =>
    !served.has(call) && call.state !== 'asking' && !(call.state === 'running' && claimed.has(call.id))

  async function serve({ id, state, page, tool, input, proposed }: Call) {
    const key = `${await chat.id}:${id}`
    const name = page?.name ?? tool
    if (state === 'running') return commands.send({ type: 'result', call: id, outcome: await bridge.recover(key) })

    const inspection = await bridge.inspect({ key, name, input: proposed ?? input })
    if (state === 'describing') return commands.send({ type: 'describe', call: id, inspection })

    const { value } = await commands.send({ type: 'claim', call: id, inspection })
    if (!value?.granted || !isOpen(id)) return
    claimed.add(id)
    running = { id, key }
    const outcome = await bridge.run({ key, name, input }, { url: inspection.url, timeoutMs: value.granted.timeoutMs })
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
    stop()
    abort()
  }
}
