import { useSignal } from '@preact/signals'
import type { TargetedMouseEvent } from 'preact'
import { useState } from 'preact/hooks'
import type { Call, JsonObject } from '../../protocol/chat.ts'
import type { Action } from '../../protocol/commands.ts'
import { t } from '../locales/text.ts'
import { takeFocus } from '../ui/focus.ts'
import { Icon } from '../ui/icon.tsx'
import { Arguments } from './arguments.tsx'
import { fieldsOf } from './fields.ts'
import { formOf } from './form.ts'
import { LineField } from './line-field.tsx'

interface ApprovalProps {
  call: Call
  locked: boolean
  /** The arguments that the server found fault with. */
  misfits: string[]
  answer(action: Action): void
}

const effectIcons = { read: 'done', write: 'undo', destructive: 'alert', unclassified: 'alert' } as const

const argumentsOf = ({ input, card }: Call) => ({
  values: input,
  fields: fieldsOf(input, card?.schema ?? {}),
  toInput: (corrected: JsonObject) => corrected,
})

export function Approval({ call, locked, misfits, answer }: ApprovalProps) {
  const { values, fields, toInput } = call.page?.action ? formOf(call.input) : argumentsOf(call)
  const [input, setInput] = useState(values)
  const [editing, setEditing] = useState(false)
  const [explaining, setExplaining] = useState(false)
  const [allow, setAllow] = useState(false)
  const reason = useSignal('')

  const corrected = fields.some(({ name }) => input[name] !== values[name])
  // An action's description is worded for the model, and its title says it all.
  const description = call.page?.action ? undefined : call.card?.description
  const words = call.words ?? description

  function approve({ currentTarget }: TargetedMouseEvent<HTMLButtonElement>) {
    if (!currentTarget.form?.reportValidity()) return
    answer({ type: 'approve', call: call.id, input: corrected ? toInput(input) : undefined, allow: allow || undefined })
  }

  const decline = () => answer({ type: 'decline', call: call.id, reason: reason.value.trim() || undefined })

  return (
    <>
      {words && (
        <p class={corrected && call.words && !call.page?.action ? 'words outdated' : 'words'} dir="auto">
          {words}
        </p>
      )}
      <p class="effect">
        <Icon name={effectIcons[call.class]} />
        {t(`card.effect.${call.class}`)}
      </p>
      {fields.length > 0 && (
        <Arguments fields={fields} editing={editing} misfits={misfits} input={input} onChange={setInput} />
      )}
      {corrected && <small>{t('card.corrected')}</small>}
      <div class="extras">
        {!editing && fields.some(({ editor }) => editor) && (
          <button type="button" class="link" onClick={() => setEditing(true)}>
            {t('card.edit')}
          </button>
        )}
        {!explaining && (
          <button type="button" class="link" onClick={() => setExplaining(true)}>
            {t('card.explain')}
          </button>
        )}
        <details>
          <summary class="link">{t('card.details')}</summary>
          {call.words && description && <p dir="auto">{description}</p>}
          <pre dir="ltr">{`${call.tool} ${JSON.stringify(toInput(input), null, 2)}`}</pre>
        </details>
      </div>
      {explaining && <LineField label={t('card.reason')} text={reason} onEnter={decline} fieldRef={takeFocus} />}
      {call.card?.canAllow && (
        <label class="allow">
          <input type="checkbox" checked={allow} onChange={() => setAllow(!allow)} />
          {t('card.allow')}
        </label>
      )}
      <div class="verdicts">
        <button type="button" class="button" aria-disabled={locked} onClick={decline}>
          {t('card.decline')}
        </button>
        <button type="button" class="button primary" aria-disabled={locked} onClick={approve}>
          {t('card.approve')}
        </button>
      </div>
    </>
  )
}
