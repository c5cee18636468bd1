import type { ComponentChildren, TargetedKeyboardEvent } from 'preact'
import { useId } from 'preact/hooks'
import { t } from '../locales/text.ts'
import './confirmation.css'
import { takeFocus } from './focus.ts'

interface ConfirmationProps {
  /** The question. */
  children: ComponentChildren
  /** The words on the button that deletes. */
  yes: string
  busy?: boolean
  onDelete(): void
  onKeep(): void
}

/** Asks before something is deleted. The focus starts on keeping it, and Escape keeps it too. */
export function Confirmation({ children, yes, busy, onDelete, onKeep }: ConfirmationProps) {
  const id = useId()

  function onKeyDown(event: TargetedKeyboardEvent<HTMLElement>) {
    if (event.key !== 'Escape') return
    event.stopPropagation()
    onKeep()
  }

  return (
    <div class="confirmation" role="alertdialog" aria-labelledby={id} onKeyDown={onKeyDown}>
      <p id={id}>{children}</p>
      <button type="button" class="button" ref={takeFocus} disabled={busy} onClick={onKeep}>
        {t('chats.keep')}
      </button>
      <button type="button" class="button primary" aria-disabled={busy} onClick={onDelete}>
        {yes}
      </button>
    </div>
  )
}
