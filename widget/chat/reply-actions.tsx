import { useSignal } from '@preact/signals'
import type { Reply } from '../../protocol/chat.ts'
import { retriable } from '../../protocol/retry.ts'
import { t } from '../locales/text.ts'
import type { Session } from '../state/session.ts'
import { focusChat } from '../ui/focus.ts'
import { IconButton } from '../ui/icon.tsx'
import { announce } from './announcer.tsx'

/** Under the reply that ends the assistant's turn. */
export function ReplyActions({ reply, session, isLast }: { reply: Reply; session: Session; isLast: boolean }) {
  const { chat, outbox } = session
  const head = isLast && outbox.unsent.value.length === 0 && chat.head.value
  const copied = useSignal(false)
  const retrying = useSignal(false)

  async function copy() {
    if (!(await toClipboard(reply.text))) return
    copied.value = true
    announce(t('reply.copied'))
    setTimeout(() => (copied.value = false), 2_000)
  }

  async function retry() {
    if (retrying.value) return
    retrying.value = true
    focusChat()
    retrying.value = !(await session.act({ type: 'retry', entry: reply.id }))
  }

  return (
    <div class="reply-actions">
      <IconButton icon={copied.value ? 'check' : 'copy'} label={t('reply.copy')} onClick={copy} />
      {head && retriable(chat.entries.value, head) && (
        <IconButton icon="retry" label={t('reply.retry')} onClick={retry} />
      )}
    </div>
  )
}

async function toClipboard(text: string) {
  try {
    await navigator.clipboard.writeText(text)
    return true
  } catch {
    // Under plain HTTP, or a host's permissions policy, only the old way is left.
    const fill = (event: ClipboardEvent) => {
      event.clipboardData?.setData('text/plain', text)
      event.preventDefault()
    }
    document.addEventListener('copy', fill)
    const done = document.execCommand('copy')
    document.removeEventListener('copy', fill)
    return done
  }
}
