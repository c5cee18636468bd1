import { computed, effect } from '@preact/signals'
import type { Call } from '../../protocol/chat.ts'
import { t } from '../locales/text.ts'
import type { Chat } from '../state/chat.ts'
import type { Commands } from './commands.ts'
import type { Bridge } from './handshake.ts'

/** Tells the page while a run uses website actions in it, and which one has a card open. Returns how to stop. */
export function reportActing(chat: Chat, commands: Commands, bridge: Bridge, tab: string) {
  const actions = computed(() => {
    const entries = chat.busy.value ? chat.entries.value : []
    const start = entries.findLastIndex(({ kind }) => kind === 'message' || kind === 'wake')
    return entries
      .slice(start + 1)
      .filter((entry): entry is Call => entry.kind === 'call' && entry.page?.tab === tab && !!entry.page.action)
  })
  const isActing = computed(() => actions.value.length > 0)
  const card = computed(() => actions.value.find(({ state }) => state === 'asking'))

  const stop = effect(() => {
    if (!isActing.value) return void bridge.attend()
    const call = card.value
    const open = call?.page && { key: `${call.id}`, input: call.input, ...call.page }
    void bridge
      .attend({ open, texts: { acting: t('chat.acting'), stop: t('composer.stop') } })
      .then((stopped) => void (stopped && commands.send({ type: 'stop' })))
  })
  return () => {
    stop()
    void bridge.attend()
  }
}
