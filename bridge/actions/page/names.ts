/**
 * Accessible names, after https://www.w3.org/TR/accname-1.2/ and as Chromium gives them.
 * The libraries for this know nothing of private regions and secret fields, whose text would end up in a name.
 */

import { hidden, publicText } from '../../page/public-text.ts'
import { cut } from '../../page/text.ts'
import { isIgnored, isPrivate, isSecret } from './privacy.ts'
import { hasValue, isTextBox, isToggle } from './roles.ts'
import { childrenOf, is, isElement, isText, labelsOf, lineage, referredTo } from './tree.ts'

const longestName = 150

interface Naming {
  control: Element
  /** Set below a label that is itself hidden, where hidden text counts. */
  withHidden?: boolean
}

export const nameOf = (control: Element) => cut(publicText(fullName(control)), longestName)

/** The text that an element shows, with nothing private in it. */
export const shownText = (element: Element, except = element) =>
  lineage(element).some(isPrivate) ? '' : publicText(content(element, { control: except }))

/** A control with no text is mostly an icon, whose class says what it shows. */
export function iconOf(control: Element) {
  const icon = control.querySelector('i, svg, [class*=icon]')
  const classes = icon && !lineage(icon).some(isPrivate) ? icon.getAttribute('class') : null
  return classes?.match(/[a-z]+-[a-z-]+/g)?.at(-1) ?? ''
}

function fullName(control: Element) {
  // A masked field keeps its label, so that the visitor can be sent to it.
  if (isPrivate(control) && !hasValue(control) && !isToggle(control)) return hidden
  const labelled = (labels: Element[]) =>
    labels
      .map((label) => labelText(label, control))
      .join(' ')
      .trim()
  const attribute = (name: string) => control.getAttribute(name)?.trim()
  return (
    labelled(referredTo(control, 'aria-labelledby')) ||
    attribute('aria-label') ||
    labelled(labelsOf(control)) ||
    ownText(control) ||
    attribute('title') ||
    attribute('placeholder') ||
    attribute('aria-placeholder') ||
    ''
  )
}

/** What a control says of itself. A field's content is its value, and never its name. */
function ownText(control: Element) {
  if (hasValue(control) || isPrivate(control) || is(control, 'iframe')) return ''
  return is(control, 'input') ? caption(control) : content(control, { control }).trim()
}

function caption({ type, value, alt }: HTMLInputElement) {
  if (type === 'submit') return value || 'Submit'
  if (type === 'reset') return value || 'Reset'
  if (type === 'image') return alt || value
  if (type === 'file') return 'Choose File'
  return type === 'button' ? value : ''
}

function labelText(label: Element, control: Element) {
  if (label === control) return control.getAttribute('aria-label') || ownText(control)
  // A reference can point into the middle of a private region.
  const around = lineage(label)
  if (around.some(isPrivate)) return around.some(isIgnored) ? '' : hidden
  return alternative(label, { control, withHidden: !label.checkVisibility({ visibilityProperty: true }) })
}

/** What an element adds to the name of another. */
function alternative(element: Element, naming: Naming): string {
  if (hasValue(element)) return isSecret(element) ? '' : ` ${embeddedValue(element, naming)} `
  const stated = element.getAttribute('aria-label')?.trim() || (is(element, 'img') && element.alt)
  if (stated) return ` ${stated} `
  if (is(element, 'input')) return ` ${caption(element)} `
  if (element.localName === 'svg')
    return ` ${element.querySelector(':scope > title')?.textContent ?? content(element, naming)} `
  const text = content(element, naming)
  const title = element.getAttribute('title')
  return title && !text.trim() ? ` ${title} ` : text
}

function embeddedValue(field: Element, naming: Naming) {
  if (is(field, 'select'))
    return [...field.selectedOptions].map((option) => (isPrivate(option) ? '' : option.label)).join(' ')
  return isTextBox(field) ? field.value : content(field, naming)
}

function content(element: Element, naming: Naming) {
  let text = generated(element, '::before')
  for (const child of childrenOf(element)) {
    if (isText(child)) text += asDrawn(child.data, element)
    else if (isElement(child) && child !== naming.control) text += childText(child, naming)
  }
  return text + generated(element, '::after')
}

function asDrawn(text: string, parent: Element) {
  const transform = text.trim() && getComputedStyle(parent).textTransform
  if (transform === 'capitalize') return text.replace(/(?<=^|\s)\p{Ll}/gu, (first) => first.toUpperCase())
  return transform === 'uppercase' ? text.toUpperCase() : transform === 'lowercase' ? text.toLowerCase() : text
}

function childText(child: Element, naming: Naming) {
  if (isIgnored(child) || /^(script|style|template|noscript|iframe|desc)$/.test(child.localName)) return ''
  const { display, visibility } = getComputedStyle(child)
  const isHidden = display === 'none' || visibility !== 'visible' || child.getAttribute('aria-hidden') === 'true'
  if (isHidden && !naming.withHidden) return ''
  const text = isPrivate(child) ? hidden : alternative(child, naming)
  return (display === 'inline' || display === 'contents') && !is(child, 'br') ? text : ` ${text} `
}

/** Text from CSS. In `content: "★" / "Favourite"` the last string is the one to read. */
function generated(element: Element, pseudo: string) {
  const style = getComputedStyle(element, pseudo)
  const text = /"((?:[^"\\]|\\.)*)"$/.exec(style.content)?.[1]?.replace(/\\[\da-f]+ ?|\\(.)/g, '$1')
  if (!text || style.display === 'none') return ''
  return style.display === 'inline' ? text : ` ${text} `
}
