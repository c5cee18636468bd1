import { computed, signal } from '@preact/signals'
import type { ErrorCode } from '../../protocol/http.ts'
import { limits } from '../../protocol/limits.ts'
import { randomId } from '../connection/ids.ts'
import type { Storage, Unsent } from '../connection/storage.ts'
import type { Commands } from '../link/commands.ts'
import type { Chat } from './chat.ts'

export type Outbox = Awaited<ReturnType<typeof openOutbox>>

/** The visitor's words from the first key until the server has them. Both stages outlive the page. */
export async function openOutbox(
  chat: Chat,
  commands: Commands,
  storage: Storage,
  onRefused: (code: ErrorCode) => void,
) {
  const [keptDraft = '', kept = []] = await Promise.all([storage.get('draft'), storage.get('outbox')])
  const draft = signal(keptDraft)
  const queued = signal(kept)

  function setDraft(text: string) {
    draft.value = text
    void storage.update('draft', () => text)
  }

  function giveBack(text: string, code: ErrorCode) {
    setDraft(draft.value ? `${text}\n\n${draft.value}` : text)
    onRefused(code)
  }

  async function deliver(message: Unsent) {
    const { id, text } = message
    const others = (messages: Unsent[] = []) => messages.filter((other) => other.id !== id)
    const { refused } = await commands.send({ type: 'send', text }, id)
    if (refused) giveBack(text, refused.code)
    void storage.update('outbox', others)
    // An accepted message shows until its entry comes; but one from an earlier page may be far back in the chat.
    if (refused || (kept.includes(message) && chat.hasOlder.value)) queued.value = others(queued.value)
  }

  function send(written: string) {
    const message = { id: randomId(), text: written.trim() }
    if (!message.text) return
    if (message.text.length > limits.message) return giveBack(written, 'too-large')
    queued.value = [...queued.value, message]
    void storage.update('outbox', (messages = []) => [...messages, message])
    void deliver(message)
  }

  for (const message of kept) void deliver(message)

  return {
    draft: computed(() => draft.value),
    setDraft,
    send,
    unsent: computed(() => {
      const arrived = new Set(chat.entries.value.map((entry) => entry.kind === 'message' && entry.command))
      return queued.value.filter(({ id }) => !arrived.has(id))
    }),
  }
}
