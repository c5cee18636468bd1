import { useLayoutEffect, useRef } from 'preact/hooks'
import { t } from '../locales/text.ts'
import type { Session } from '../state/session.ts'
import { focusChat, isComposing } from '../ui/focus.ts'
import { IconButton } from '../ui/icon.tsx'
import './composer.css'

export function Composer({ session, onTools }: { session: Session; onTools(): void }) {
  const { chat, outbox } = session
  const field = useRef<HTMLTextAreaElement>(null)
  const draft = outbox.draft.value

  function send() {
    // Not `draft`, which is a render behind when two keys come at once.
    const text = outbox.draft.value
    if (!text.trim()) return
    outbox.setDraft('')
    outbox.send(text)
    field.current?.focus()
  }

  function stop() {
    void session.act({ type: 'stop' })
    focusChat()
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key !== 'Enter' || event.shiftKey || isComposing(event)) return
    event.preventDefault()
    send()
  }

  // Where `field-sizing` is missing.
  useLayoutEffect(() => {
    const area = field.current
    if (!area || CSS.supports('field-sizing', 'content')) return
    area.style.blockSize = ''
    if (draft && area.scrollHeight) area.style.blockSize = `${area.scrollHeight}px`
  }, [draft])

  return (
    <div class="composer">
      <IconButton id="tools" icon="wrench" label={t('tools.title')} onClick={onTools} />
      <textarea
        id="message"
        ref={field}
        rows={1}
        dir="auto"
        enterkeyhint="send"
        aria-label={t('composer.message')}
        placeholder={t('composer.placeholder')}
        value={draft}
        onInput={({ currentTarget }) => outbox.setDraft(currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      {chat.busy.value && <IconButton class="stop" icon="stop" label={t('composer.stop')} onClick={stop} />}
      <IconButton class="primary" icon="send" label={t('composer.send')} disabled={!draft.trim()} onClick={send} />
    </div>
  )
}
