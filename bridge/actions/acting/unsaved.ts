import { fieldSelector, isDisabled, isEditor, isReadOnly, isSearchBox, isTextBox } from '../page/roles.ts'
import { faceOf, isDrawn } from '../page/sight.ts'
import { findAll, is } from '../page/tree.ts'

/** A field that the agent has filled, until its form is submitted. Not every kind shows that it has changed. */
const filled = new Set<Element>()

export function noteFilled(field: Element) {
  if (isSearchBox(field)) return
  filled.add(field)
  field.closest('form')?.addEventListener('submit', () => filled.delete(field), { once: true })
}

/** Whether leaving the page could lose what someone has entered. In doubt, it could. */
export function hasUnsavedInput() {
  for (const field of filled) if (!field.isConnected) filled.delete(field)
  return filled.size > 0 || findAll(fieldSelector).some((field) => isChanged(field) && isInUse(field))
}

const isInUse = (field: Element) =>
  isDrawn(faceOf(field)) && !isDisabled(field) && !isReadOnly(field) && !isSearchBox(field)

function isChanged(field: Element) {
  if (isEditor(field)) return !!field.textContent.trim()
  if (field.matches('[type=range], [type=color]')) return false
  if (isTextBox(field)) {
    // React and Vue keep the default equal to the value, and so does a server that sends a refused form back.
    const hasNoDefault =
      Object.hasOwn(field, 'value') || '_value' in field || !!field.form?.querySelector('[aria-invalid=true]')
    return field.value !== (hasNoDefault ? '' : field.defaultValue)
  }
  // Outside a form, a choice is a filter or a setting that takes effect at once.
  if (is(field, 'select') && field.form) {
    const hasDefault = field.multiple || !!field.querySelector('[selected]')
    return hasDefault
      ? [...field.options].some((option) => option.selected !== option.defaultSelected)
      : field.selectedIndex > 0
  }
  return is(field, 'input') && (!!field.files?.length || (!!field.form && field.checked !== field.defaultChecked))
}
