import { formatMoment, t } from '../locales/text.ts'
import type { Session } from '../state/session.ts'

/** What holds for the chat as a whole just now. */
export function Notices({ session, inSheet }: { session: Session; inSheet?: boolean }) {
  const { chat, reachable, refusal } = session
  const mute = !inSheet && chat.head.value?.timers.findLast((timer) => timer.mutes)
  return (
    <div class="notices" role="status" aria-atomic="false">
      {mute && <p class="notice">{t('chat.muted', { time: formatMoment(mute.dueAt, chat.now()) })}</p>}
      {!reachable.value && <p class="notice">{t('chat.offline')}</p>}
      {refusal.value && <p class="notice danger">{t(`refused.${refusal.value}`)}</p>}
    </div>
  )
}
