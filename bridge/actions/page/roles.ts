import { closest, is } from './tree.ts'

const toggles = ['checkbox', 'radio', 'switch', 'menuitemcheckbox', 'menuitemradio']
const valued = ['textbox', 'searchbox', 'spinbutton', 'combobox', 'slider']
const pressed = ['button', 'link', 'tab', 'menuitem', 'option', 'treeitem']
const controlRoles = new Set([...toggles, ...valued, ...pressed])

const inputRoles: Record<string, string> = {
  button: 'button',
  submit: 'button',
  reset: 'button',
  image: 'button',
  file: 'button',
  checkbox: 'checkbox',
  radio: 'radio',
  range: 'slider',
  number: 'spinbutton',
  search: 'searchbox',
}

export const fieldSelector =
  'input:not([type=hidden]), textarea, select, [contenteditable]:not([contenteditable=false])'
export const controlSelector = [
  fieldSelector,
  'a[href], button, summary',
  ...[...controlRoles].map((role) => `[role=${role}]`),
].join()

/** The ARIA role of a control, and nothing for any other element. */
export function roleOf(element: Element): string | undefined {
  const stated = element.getAttribute('role')?.trim().split(' ')[0]
  if (stated && controlRoles.has(stated)) return stated
  if (is(element, 'a')) return element.hasAttribute('href') ? 'link' : undefined
  if (is(element, 'button') || is(element, 'summary')) return 'button'
  if (is(element, 'input') && element.type === 'hidden') return undefined
  if (is(element, 'input')) return element.list ? 'combobox' : (inputRoles[element.type] ?? 'textbox')
  if (is(element, 'select')) return element.multiple || element.size > 1 ? 'listbox' : 'combobox'
  if (is(element, 'textarea') || isEditor(element)) return 'textbox'
}

export const isEditor = (element: Element) =>
  element.hasAttribute('contenteditable') && (element as HTMLElement).isContentEditable

export const isToggle = (element: Element) => toggles.includes(roleOf(element) ?? '')

/** A control that holds a text, a number or a choice. */
export const hasValue = (element: Element) => is(element, 'select') || valued.includes(roleOf(element) ?? '')

export const isTextBox = (element: Element): element is HTMLInputElement | HTMLTextAreaElement =>
  is(element, 'textarea') || (is(element, 'input') && hasValue(element))

export const isSearchBox = (element: Element) =>
  isTextBox(element) &&
  (roleOf(element) === 'searchbox' || element.name === 'q' || !!closest(element, 'search, [role=search]'))

export const isChecked = (element: Element) =>
  is(element, 'input') ? element.checked : element.getAttribute('aria-checked') === 'true'

export const isDisabled = (element: Element) =>
  element.matches(':disabled') || !!element.closest('[aria-disabled=true]')

export const isReadOnly = (element: Element) => element.matches('[readonly], [aria-readonly=true]')

export function headingLevel(element: Element) {
  if (element.getAttribute('role') === 'heading') return Math.min(Number(element.ariaLevel) || 2, 6)
  return /^h[1-6]$/.test(element.localName) ? Number(element.localName[1]) : 0
}
