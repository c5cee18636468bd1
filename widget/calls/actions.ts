/** A website action in the visitor's words: controls go by their names, and refs are left to the details. */
import type { ActionInputs } from '../../protocol/actions.ts'
import type { Call, JsonObject } from '../../protocol/chat.ts'
import type { ToolListing } from '../../protocol/http.ts'
import { type Field, fieldsOf } from '../approvals/fields.ts'
import { isTextKey, t } from '../locales/text.ts'

/** The page has checked each name against its control. The outline may have put escapes in it. */
const plain = (name: unknown) => (typeof name === 'string' ? name.replaceAll('\\', '').trim() : '')

export function actionTitle({ page, input, title }: Call) {
  const name = plain(input.name)
  const key = `action.${page?.name}`
  const named = `${key}.named`
  return name && isTextKey(named) ? t(named, { name }) : isTextKey(key) ? t(key) : title
}

/** For the tools panel. */
export function actionListing({ name, title, description }: ToolListing) {
  const [titleKey, hintKey] = [`action.${name}`, `action.${name}.hint`]
  return isTextKey(titleKey) && isTextKey(hintKey)
    ? { title: t(titleKey), description: t(hintKey) }
    : { title, description }
}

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
