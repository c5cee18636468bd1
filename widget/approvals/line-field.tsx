import type { Signal } from '@preact/signals'
import type { Ref } from 'preact'
import { limits } from '../../protocol/limits.ts'
import { isComposing } from '../ui/focus.ts'

interface LineFieldProps {
  label: string
  text: Signal<string>
  onEnter(): void
  fieldRef?: Ref<HTMLInputElement>
}

/** A line in the visitor's own words: a reason, or an answer. */
export function LineField({ label, text, onEnter, fieldRef }: LineFieldProps) {
  function onKeyDown(event: KeyboardEvent) {
    if (event.key === 'Enter' && !event.repeat && !isComposing(event)) onEnter()
  }
  return (
    <input
      ref={fieldRef}
      type="text"
      class="field"
      dir="auto"
      aria-label={label}
      placeholder={label}
      maxLength={limits.note}
      value={text.value}
      onInput={({ currentTarget }) => {
        text.value = currentTarget.value
      }}
      onKeyDown={onKeyDown}
    />
  )
}
