import { useSignal } from '@preact/signals'
import type { Call } from '../../protocol/chat.ts'
import type { Action } from '../../protocol/commands.ts'
import { t } from '../locales/text.ts'
import { LineField } from './line-field.tsx'

export function Question({ call, locked, answer }: { call: Call; locked: boolean; answer(action: Action): void }) {
  const written = useSignal('')
  const choices = Array.isArray(call.input.choices) ? [...new Set(call.input.choices.map(String))] : []

  function reply(text = written.value) {
    if (text.trim()) answer({ type: 'answer', call: call.id, text })
  }

  return (
    <>
      {choices.length > 0 && (
        <div class="choices">
          {choices.map((choice) => (
            <button
              key={choice}
              type="button"
              class="button"
              dir="auto"
              aria-disabled={locked}
              onClick={() => reply(choice)}
            >
              {choice}
            </button>
          ))}
        </div>
      )}
      <div class="own-answer">
        <LineField label={t('question.text')} text={written} onEnter={reply} />
        <button
          type="button"
          class="button primary"
          aria-disabled={locked || !written.value.trim()}
          onClick={() => reply()}
        >
          {t('question.answer')}
        </button>
      </div>
    </>
  )
}
