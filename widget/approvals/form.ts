import type { ActionInputs } from '../../protocol/actions.ts'
import type { JsonObject } from '../../protocol/chat.ts'
import { plain } from '../calls/actions.ts'
import { t } from '../locales/text.ts'
import { type Field, fieldsOf } from './fields.ts'

const entriesOf = (input: JsonObject) => (input as Partial<ActionInputs['fill_form']>).fields ?? []

/** The fields of a form, each under its ref, so that a card can show and correct them like any arguments. */
export function formOf(input: JsonObject) {
  const entries = entriesOf(input)
  const values: JsonObject = Object.fromEntries(entries.map(({ ref, value }) => [`#${ref}`, value]))
  const fields: Field[] = fieldsOf(values, {}).map((field, index) => ({
    ...field,
    label: plain(entries[index]?.name) || t('action.field'),
  }))
  const toInput = (corrected: JsonObject): JsonObject =>
    entries.length > 0
      ? { fields: entries.map((entry) => ({ ...entry, value: corrected[`#${entry.ref}`] ?? entry.value })) }
      : input
  return { values, fields, toInput }
}
