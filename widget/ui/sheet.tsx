import type { ComponentChildren } from 'preact'
import { useEffect } from 'preact/hooks'
import { t } from '../locales/text.ts'
import { focusOn } from './focus.ts'
import { IconButton } from './icon.tsx'

export type SheetName = 'tools' | 'timers' | 'chats'

interface SheetProps {
  /** Also the id of the button that opens it, which gets the focus back unless something else has taken it. */
  name: SheetName
  onBack(): void
  onClose?(): void
  children: ComponentChildren
}

/** A screen that covers the chat. */
export function Sheet({ name, onBack, onClose, children }: SheetProps) {
  useEffect(() => {
    focusOn('back')
    return () => queueMicrotask(() => document.activeElement === document.body && focusOn(name))
  }, [name])

  return (
    <section class="app sheet" role="dialog" aria-labelledby="sheet-title">
      <header class="bar">
        <IconButton id="back" icon="back" label={t('chat.back')} onClick={onBack} />
        <h1 id="sheet-title">{t(`${name}.title`)}</h1>
        {onClose && <IconButton icon="close" label={t('chat.close')} onClick={onClose} />}
      </header>
      {children}
    </section>
  )
}
