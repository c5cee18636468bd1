import { useId, useLayoutEffect, useRef } from 'preact/hooks'
import type { Json, JsonObject } from '../../protocol/chat.ts'
import { t } from '../locales/text.ts'
import { type Field, isObject, labelOf } from './fields.ts'

interface ArgumentsProps {
  fields: Field[]
  input: JsonObject
  editing: boolean
  misfits: string[]
  onChange(input: JsonObject): void
}

export function Arguments({ fields, input, editing, misfits, onChange }: ArgumentsProps) {
  const list = useRef<HTMLDListElement>(null)
  const id = useId()

  useLayoutEffect(() => {
    if (editing) list.current?.querySelector<HTMLElement>('input, select, textarea')?.focus()
  }, [editing])

  return (
    <dl class="arguments" ref={list}>
      {fields.map((field, index) => (
        <div key={field.name}>
          <dt id={`${id}-${index}`} dir="auto">
            {field.label}
          </dt>
          <dd>
            {editing && field.editor ? (
              <Editor
                field={field}
                labelId={`${id}-${index}`}
                invalid={misfits.includes(field.name)}
                onChange={(value) => onChange({ ...input, [field.name]: value })}
              />
            ) : (
              <Value value={field.value} />
            )}
          </dd>
        </div>
      ))}
    </dl>
  )
}

/** Nothing is cut or folded away: the visitor approves all of it. */
function Value({ value }: { value: Json }) {
  if (typeof value === 'boolean') return <>{t(value ? 'card.yes' : 'card.no')}</>
  if (value === null || value === '' || (typeof value === 'object' && Object.keys(value).length === 0)) {
    return <i>{t('card.empty')}</i>
  }
  if (typeof value !== 'object') return <bdi>{value}</bdi>
  return (
    <ul>
      {Object.entries(value).map(([key, item]) => (
        <li key={key}>
          {isObject(value) && <bdi class="key">{labelOf(key)}: </bdi>}
          <Value value={item} />
        </li>
      ))}
    </ul>
  )
}

interface EditorProps {
  field: Field
  labelId: string
  invalid: boolean
  onChange(value: Json): void
}

/** Uncontrolled, so that a half-typed number such as `1.` is left alone. */
function Editor({ field: { editor, value, choices }, labelId, invalid, onChange }: EditorProps) {
  const control = { class: 'field', 'aria-labelledby': labelId, 'aria-invalid': invalid }
  switch (editor) {
    case 'choice':
      return (
        <select {...control} onChange={({ currentTarget }) => onChange(choices[currentTarget.selectedIndex] ?? value)}>
          {choices.map((choice) => (
            <option key={choice} selected={choice === value}>
              {String(choice)}
            </option>
          ))}
        </select>
      )
    case 'boolean':
      return (
        <input
          type="checkbox"
          aria-labelledby={labelId}
          defaultChecked={value === true}
          onChange={({ currentTarget }) => onChange(currentTarget.checked)}
        />
      )
    case 'number':
      return (
        <input
          {...control}
          type="number"
          step="any"
          required
          defaultValue={String(value)}
          onInput={({ currentTarget }) => onChange(currentTarget.valueAsNumber)}
        />
      )
    default:
      // Not an input, which would drop the line breaks of a longer text.
      return (
        <textarea
          {...control}
          rows={Math.min(Math.ceil(String(value).length / 24) || 1, 6)}
          dir="auto"
          defaultValue={String(value)}
          onInput={({ currentTarget }) => onChange(currentTarget.value)}
        />
      )
  }
}
