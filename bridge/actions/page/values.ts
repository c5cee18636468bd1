import { hidden, publicText } from '../../page/public-text.ts'
import { nameOf, shownText } from './names.ts'
import { isPrivate, isSecret } from './privacy.ts'
import { isTextBox } from './roles.ts'
import { isDrawn } from './sight.ts'
import { is, lineage, referredTo } from './tree.ts'

export const optionsOf = (select: HTMLSelectElement) =>
  [...select.options].filter((option) => !option.hidden && !lineage(option).some(isPrivate))

/** What a field shows now. Of a secret one, only whether it is empty. */
export function valueIn(field: Element) {
  if (isSecret(field)) return (isTextBox(field) ? field.value : field.textContent) ? hidden : ''
  if (isTextBox(field)) return publicText(field.value)
  if (!is(field, 'select')) return publicText(field.ariaValueText ?? field.ariaValueNow ?? '') || shownText(field)
  const labels = [...field.selectedOptions].map((option) => (lineage(option).some(isPrivate) ? hidden : option.label))
  return publicText(labels.join(', '))
}

/** What the page or the browser finds wrong with a field. */
export function complaintAbout(field: Element) {
  const { willValidate, validationMessage } = field as HTMLInputElement
  const fromBrowser = willValidate && validationMessage
  if (!fromBrowser && field.ariaInvalid !== 'true') return undefined
  // A message may quote the value.
  if (isSecret(field)) return 'The visitor has to fill this in.'
  const notes = [...referredTo(field, 'aria-errormessage'), ...referredTo(field, 'aria-describedby')]
  const fromPage =
    field.ariaInvalid === 'true' &&
    [...new Set(notes)]
      .filter(isDrawn)
      .map((note) => shownText(note))
      .join(' ')
  return fromPage || publicText(fromBrowser || 'It is marked as invalid.')
}

/** The question that a radio button answers. */
export function groupNameOf(control: Element) {
  const group = control.closest('[role=radiogroup], fieldset')
  const legend = group?.querySelector(':scope > legend')
  return legend ? shownText(legend) : group?.matches('[aria-label], [aria-labelledby]') ? nameOf(group) : ''
}
