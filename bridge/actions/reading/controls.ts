/** One control, as the outline tells of it. */

import { publicText } from '../../page/public-text.ts'
import { iconOf, nameOf, shownText } from '../page/names.ts'
import { isPrivate, isSecret } from '../page/privacy.ts'
import { hasValue, isChecked, isDisabled, isReadOnly, isToggle } from '../page/roles.ts'
import { is } from '../page/tree.ts'
import { optionsOf, valueIn } from '../page/values.ts'
import { quoted } from './wording.ts'

export interface Control {
  element: Element
  name: string
  /** All that follows the ref: `checkbox "Gift wrap" checked`. */
  text: string
}

const mostOptions = 12
const plainTypes = /^(text|search|number|range|checkbox|radio|button|submit|image)$/

export function controlOf(element: Element, role: string): Control {
  const name = nameOf(element)
  if (isPrivate(element) && !hasValue(element)) return { element, name, text: `${role} ${quoted(name)} secret` }
  const facts = [role, quoted(name), ...(hasValue(element) ? fieldFacts(element) : pressFacts(element, name))]
  return { element, name, text: [...facts, ...stateOf(element)].filter(Boolean).join(' ') }
}

function fieldFacts(field: Element) {
  const value = valueIn(field)
  if (isSecret(field)) return ['secret', value ? 'filled' : 'empty']
  return [value && `value=${quoted(value)}`, is(field, 'select') && choicesOf(field), isReadOnly(field) && 'readonly']
}

function choicesOf(select: HTMLSelectElement) {
  const options = optionsOf(select)
  const labels = options.slice(0, mostOptions).map(({ label }) => quoted(publicText(label), 60))
  const more = options.length - labels.length
  return `options=${labels.join(',')}${more > 0 ? ` and ${more} more` : ''}`
}

function pressFacts(control: Element, name: string) {
  // A label can stand in for the text on a button, which the visitor knows it by.
  const shown = control.hasAttribute('aria-label') ? shownText(control) : ''
  const isNews = /[\p{L}\d]/u.test(shown) && !name.toLowerCase().includes(shown.toLowerCase())
  const isForeign = is(control, 'a') && control.host && control.host !== location.host
  const icon = !name && !isNews && !isForeign && iconOf(control)
  return [
    isNews && `text=${quoted(shown, 100)}`,
    isForeign && `to=${quoted(publicText(control.host))}`,
    icon && `icon=${quoted(icon, 40)}`,
  ]
}

function stateOf(control: Element) {
  const said = (state: string) => control.getAttribute(`aria-${state}`)
  const details = is(control, 'summary') && control.closest('details')
  const expanded = details ? `${details.open}` : said('expanded')
  const isMixed = said('checked') === 'mixed' || (is(control, 'input') && control.indeterminate)
  return [
    is(control, 'input') && !plainTypes.test(control.type) && `type=${control.type}`,
    isToggle(control) && (isMixed ? 'mixed' : isChecked(control) && 'checked'),
    expanded && (expanded === 'true' ? 'expanded' : 'collapsed'),
    ...['selected', 'pressed', 'invalid'].filter((state) => said(state) === 'true'),
    said('current') && said('current') !== 'false' && 'current',
    (control.hasAttribute('required') || said('required') === 'true') && 'required',
    isDisabled(control) && 'disabled',
  ]
}
