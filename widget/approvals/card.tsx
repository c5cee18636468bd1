import { useSignal } from '@preact/signals'
import type { Call } from '../../protocol/chat.ts'
import type { Action } from '../../protocol/commands.ts'
import { titleOf } from '../calls/words.ts'
import { t } from '../locales/text.ts'
import type { Session } from '../state/session.ts'
import { formatDuration, useSecondsUntil } from '../ui/countdown.ts'
import { focusChat } from '../ui/focus.ts'
import { Approval } from './approval.tsx'
import '../ui/field.css'
import './card.css'
import { Question } from './question.tsx'
import { useSteady } from './steady.ts'

/** A call that waits for the visitor. It never takes the focus, and takes one answer, once it is steady. */
export function Card({ call, session, covered }: { call: Call; session: Session; covered: boolean }) {
  const { card, steady } = useSteady(session.watching.value && !covered)
  const answered = useSignal(false)
  const misfits = useSignal<string[]>([])
  const isLocked = () => !steady.value || answered.value

  async function answer(action: Action) {
    if (isLocked()) return
    answered.value = true
    focusChat()
    const refused = await session.act(action)
    answered.value = !refused
    misfits.value = refused?.fields ?? []
  }

  const title = titleOf(call)
  const isQuestion = call.runsIn === 'visitor'
  return (
    <form
      ref={card}
      class={`card ${isQuestion ? 'question' : call.class}`}
      aria-label={isQuestion ? title : t('card.needed', { title })}
      onSubmit={(event) => event.preventDefault()}
    >
      <h2 dir="auto">{title}</h2>
      {isQuestion ? (
        <Question call={call} locked={isLocked()} answer={answer} />
      ) : (
        <Approval call={call} locked={isLocked()} answer={answer} misfits={misfits.value} />
      )}
      {call.expiresAt && <Expiry at={call.expiresAt} now={session.chat.now} />}
    </form>
  )
}

function Expiry({ at, now }: { at: number; now(): number }) {
  const seconds = useSecondsUntil(at, now)
  return <small class="expiry">{t('card.expires', { time: formatDuration(seconds) })}</small>
}
