import { useSignal } from '@preact/signals'
import { useEffect } from 'preact/hooks'
import './ui/theme.css'
import './app.css'
import { Announcer } from './chat/announcer.tsx'
import { Composer } from './chat/composer.tsx'
import { Header } from './chat/header.tsx'
import { Notices } from './chat/notices.tsx'
import { Transcript } from './chat/transcript.tsx'
import type { Visitor } from './state/visitor.ts'
import { focusNextChat, isComposing } from './ui/focus.ts'
import { Lazy, lazy } from './ui/lazy.tsx'
import { Sheet, type SheetName } from './ui/sheet.tsx'

const sheetBody = lazy(async () => (await import('./sheets.tsx')).SheetBody, 'controls')

export function App({ visitor }: { visitor: Visitor }) {
  const session = visitor.session.value
  const sheet = useSignal<SheetName>()
  const show = (name?: SheetName) => {
    sheet.value = name
  }

  function onChosen() {
    show()
    focusNextChat()
  }

  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      if (event.key !== 'Escape' || isComposing(event)) return
      if (sheet.value) sheet.value = undefined
      else session.close?.()
    }
    addEventListener('keydown', onKeyDown)
    return () => removeEventListener('keydown', onKeyDown)
  }, [session, sheet])

  const name = sheet.value
  return (
    <>
      <main class="app" inert={Boolean(name)}>
        <Header visitor={visitor} onSheet={show} />
        <Transcript key={session} session={session} covered={Boolean(name)} />
        <footer class="dock">
          {!name && <Notices session={session} />}
          <Composer session={session} onTools={() => show('tools')} />
        </footer>
      </main>
      {name && (
        <Sheet name={name} onBack={() => show()} onClose={session.close}>
          <Lazy component={sheetBody} props={{ name, visitor, onChosen }} />
          <Notices session={session} inSheet />
        </Sheet>
      )}
      <Announcer chat={session.chat} />
    </>
  )
}
