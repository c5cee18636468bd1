import { useSignal } from '@preact/signals'
import type { Timer } from '../../protocol/chat.ts'
import { formatMoment, t } from '../locales/text.ts'
import type { Session } from '../state/session.ts'
import { formatDuration, useSecondsUntil } from '../ui/countdown.ts'
import { Empty } from '../ui/empty.tsx'
import { focusOn } from '../ui/focus.ts'
import './list.css'

export function TimerList({ session }: { session: Session }) {
  const timers = session.chat.head.value?.timers ?? []
  return (
    // With no button in it, the keyboard still has to scroll it on a low screen.
    <div class="sheet-body" tabIndex={timers.length === 0 ? 0 : undefined}>
      {timers.length === 0 ? (
        <Empty icon="clock" title={t('timers.empty')} hint={t('timers.empty.hint')} />
      ) : (
        <ul class="timers">
          {timers.map((timer) => (
            <TimerRow key={timer.id} timer={timer} session={session} />
          ))}
        </ul>
      )}
      <small class="timers-note">{t('timers.note')}</small>
    </div>
  )
}

function TimerRow({ timer: { id, title, dueAt, mutes }, session }: { timer: Timer; session: Session }) {
  const seconds = useSecondsUntil(dueAt, session.chat.now)
  const cancelling = useSignal(false)

  async function cancel() {
    cancelling.value = true
    focusOn('back')
    const refused = await session.act({ type: 'cancel-timer', timer: id })
    cancelling.value = !refused
  }

  return (
    <li>
      <div>
        <h2 dir="auto">{title}</h2>
        <small>
          <time dateTime={new Date(dueAt).toISOString()}>{formatMoment(dueAt, session.chat.now())}</time>
          {' · '}
          <span role="timer">{seconds > 0 ? t('timers.in', { time: formatDuration(seconds) }) : t('timers.due')}</span>
        </small>
        {mutes && <small>{t('timers.mutes')}</small>}
      </div>
      <button
        type="button"
        class="button"
        aria-label={t('timers.cancel.named', { title })}
        disabled={cancelling.value}
        onClick={cancel}
      >
        {t('timers.cancel')}
      </button>
    </li>
  )
}
