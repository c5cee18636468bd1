import { useComputed, useSignal } from '@preact/signals'
import { hasEnded } from '../../protocol/chat.ts'
import { t } from '../locales/text.ts'
import type { Session } from '../state/session.ts'
import { focusChat } from '../ui/focus.ts'
import { Icon } from '../ui/icon.tsx'

/** The end of the transcript: the run is thinking, has paused, or has failed. */
export function Activity({ session }: { session: Session }) {
  const { head, entries, writing } = session.chat
  const activity = head.value?.activity
  // The dots give way to text and to calls, so that nothing is animated while a reply streams.
  const isWriting = useComputed(() => writing.value !== undefined)
  const isCalling = entries.value.some((entry) => entry.kind === 'call' && !hasEnded(entry))
  const resuming = useSignal(false)

  async function resume() {
    if (resuming.value) return
    resuming.value = true
    focusChat()
    await session.act({ type: 'resume' })
    resuming.value = false
  }

  if (activity?.status === 'working' && !isWriting.value && !isCalling) {
    return <div class="thinking" role="img" aria-label={t('chat.working')} />
  }
  if (activity?.status !== 'paused' && activity?.status !== 'failed') return null
  const failure = activity.status === 'failed' && activity.failure
  return (
    <div class={failure ? 'rest danger' : 'rest'} key={activity.status}>
      <Icon name={failure ? 'alert' : 'pause'} />
      <p role="alert">{t(failure ? `failure.${failure}` : 'chat.paused')}</p>
      <button type="button" class="button" aria-disabled={resuming.value} onClick={resume}>
        {t(failure ? 'chat.retry' : 'chat.continue')}
      </button>
    </div>
  )
}
