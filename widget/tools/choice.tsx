import type { Execution, Mode } from '../../protocol/settings.ts'
import { t } from '../locales/text.ts'

interface Choices {
  mode: Mode
  execution: Execution
}

type ChoiceKey = `mode.${Mode}` | `execution.${Execution}`

interface ChoiceProps<Name extends keyof Choices> {
  name: Name
  options: Choices[Name][]
  value: Choices[Name]
  onChange(value: Choices[Name]): void
}

/** A row of radio buttons, and what the chosen one means. */
export function Choice<Name extends keyof Choices>({ name, options, value, onChange }: ChoiceProps<Name>) {
  const keyOf = (option: Choices[Name]) => `${name}.${option}` as ChoiceKey
  return (
    <fieldset class="choice" aria-describedby={`${name}-hint`}>
      <legend>{t(`${name}.title`)}</legend>
      <div class="segments">
        {options.map((option) => (
          <label key={option} title={t(`${keyOf(option)}.hint`)}>
            <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
            {t(keyOf(option))}
          </label>
        ))}
      </div>
      <small id={`${name}-hint`}>{t(`${keyOf(value)}.hint`)}</small>
    </fieldset>
  )
}
