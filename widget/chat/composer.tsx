import { useLayoutEffect, useRef } from 'preact/hooks'
import { noFiles, usePicked } from '../files/picked.ts'
import { t } from '../locales/text.ts'
import type { Session } from '../state/session.ts'
import { focusChat, isComposing } from '../ui/focus.ts'
import { IconButton } from '../ui/icon.tsx'
import { Lazy, lazy } from '../ui/lazy.tsx'
import './composer.css'

const tray = lazy(async () => (await import('../files/tray.tsx')).Tray, 'controls')

export function Composer({ session, onTools }: { session: Session; onTools(): void }) {
  const { chat, outbox } = session
  const field = useRef<HTMLTextAreaElement>(null)
  const draft = outbox.draft.value
  const { picked, add, choose } = usePicked(session)

  function send() {
    // Not `draft`, which is a render behind when two keys come at once.
    const text = outbox.draft.value
    if (!text.trim() || picked.value.length > 0) return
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
    <>
      {(picked.value !== noFiles || !!chat.head.value?.attached?.length) && (
        <Lazy key={session} component={tray} props={{ session, picked }} />
      )}
      <div class="composer">
        <IconButton id="tools" icon="wrench" label={t('tools.title')} onClick={onTools} />
        {session.portal.files && <IconButton icon="attach" label={t('composer.attach')} onClick={choose} />}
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
          // A copy from a word processor holds a picture of itself too.
          onPaste={({ clipboardData }) => clipboardData?.getData('text') || add(clipboardData?.files)}
        />
        {chat.busy.value && <IconButton class="stop" icon="stop" label={t('composer.stop')} onClick={stop} />}
        <IconButton
          class="primary"
          icon="send"
          label={t('composer.send')}
          disabled={!draft.trim() || picked.value.length > 0}
          onClick={send}
        />
      </div>
    </>
  )
}
