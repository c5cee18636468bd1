import { formatMoment, t } from '../locales/text.ts'
import type { Session } from '../state/session.ts'

/** What holds for the chat as a whole just now. */
export function Notices({ session, inSheet }: { session: Session; inSheet?: boolean }) {
  const { chat, obstacle, refusal } = session
  const mute = !inSheet && chat.head.value?.timers.findLast((timer) => timer.mutes)
  const refused = refusal.value ?? (obstacle.value === 'offline' ? undefined : obstacle.value)
  return (
    <div class="notices" role="status" aria-atomic="false">
      {mute && <p class="notice">{t('chat.muted', { time: formatMoment(mute.dueAt, chat.now()) })}</p>}
      {obstacle.value === 'offline' && <p class="notice">{t('chat.offline')}</p>}
      {refused && <p class="notice danger">{t(`refused.${refused}`)}</p>}
    </div>
  )
}
