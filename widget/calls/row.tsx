import type { Call } from '../../protocol/chat.ts'
import { t } from '../locales/text.ts'
import { Icon, type IconName } from '../ui/icon.tsx'
import { Lazy, lazy } from '../ui/lazy.tsx'
import './row.css'
import { outcomeOf, titleOf } from './words.ts'

const citationList = lazy(async () => (await import('../citations/list.tsx')).Citations)

const icons: Record<Call['state'], IconName> = {
  paused: 'clock',
  describing: 'clock',
  asking: 'clock',
  ready: 'clock',
  running: 'spinner',
  done: 'done',
  failed: 'alert',
  unknown: 'alert',
  declined: 'barred',
  expired: 'barred',
  'not-run': 'barred',
  cancelled: 'barred',
}

export function CallRow({ call }: { call: Call }) {
  const { state, words, proposed, note, citations } = call
  const outcome = outcomeOf(call)
  return (
    <div class={`call ${state}`}>
      <Icon name={icons[state]} />
      <bdi class="call-title">{titleOf(call)}</bdi>
      <span class="call-state">{t(`call.${state}`)}</span>
      {/* After a correction, the words would tell of values that were not used. */}
      {proposed ? <p>{t('call.corrected')}</p> : words && <p dir="auto">{words}</p>}
      {citations?.length ? <Lazy component={citationList} props={{ citations }} /> : null}
      {outcome && <p>{outcome}</p>}
      {note && (
        <p dir="auto">
          <q>{note}</q>
        </p>
      )}
    </div>
  )
}
