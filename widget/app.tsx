import { useSignal } from '@preact/signals'
import { useEffect } from 'preact/hooks'
import './ui/theme.css'
import './app.css'
import { Announcer } from './chat/announcer.tsx'
import { Composer } from './chat/composer.tsx'
import { Notices } from './chat/notices.tsx'
import { Transcript } from './chat/transcript.tsx'
import { t } from './locales/text.ts'
import type { Session } from './state/session.ts'
import { isComposing } from './ui/focus.ts'
import { IconButton } from './ui/icon.tsx'
import { Lazy, lazy } from './ui/lazy.tsx'
import { Sheet } from './ui/sheet.tsx'

const sheets = {
  tools: lazy(async () => (await import('./tools/panel.tsx')).ToolsPanel),
  timers: lazy(async () => (await import('./timers/list.tsx')).TimerList),
}

export function App({ session }: { session: Session }) {
  const sheet = useSignal<keyof typeof sheets>()
  const show = (name?: keyof typeof sheets) => () => {
    sheet.value = name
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
        <header class="bar">
          <h1 dir="auto">{session.portal.title ?? t('chat.title')}</h1>
          <TimersButton session={session} onClick={show('timers')} />
          {session.close && <IconButton icon="close" label={t('chat.close')} onClick={session.close} />}
        </header>
        <Transcript session={session} covered={Boolean(name)} />
        <footer class="dock">
          {!name && <Notices session={session} />}
          <Composer session={session} onTools={show('tools')} />
        </footer>
      </main>
      {name && (
        <Sheet name={name} onBack={show()} onClose={session.close}>
          <Lazy component={sheets[name]} props={{ session }} />
          <Notices session={session} inSheet />
        </Sheet>
      )}
      <Announcer chat={session.chat} />
    </>
  )
}

function TimersButton({ session, onClick }: { session: Session; onClick(): void }) {
  const count = session.chat.head.value?.timers.length ?? 0
  if (!session.portal.timers && count === 0) return null
  return (
    <IconButton
      id="timers"
      icon="clock"
      label={t('timers.title')}
      aria-description={count > 0 ? t('timers.pending', { count }) : undefined}
      onClick={onClick}
    >
      {count > 0 && <span class="badge">{count}</span>}
    </IconButton>
  )
}
