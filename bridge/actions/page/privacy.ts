/** The elements whose content never leaves the page. */
import { hasValue } from './roles.ts'
import { echoesOf, looksSecret } from './secret-fields.ts'
import { isChat, lineage } from './tree.ts'

type Mark = 'ignore' | 'mask' | 'write' | 'destructive'

export const hasMark = (element: Element, mark: Mark) => !!element.getAttribute('data-pagehand')?.includes(mark)
export const isUnder = (element: Element, mark: Mark) => lineage(element).some((outer) => hasMark(outer, mark))

/** The chat is ignored like any region, so that no action can reach a card. */
export const isIgnored = (element: Element) => isChat(element) || hasMark(element, 'ignore')
export const isMasked = (element: Element) => hasMark(element, 'mask') || echoes.has(element)
export const isPrivate = (element: Element) => isIgnored(element) || isMasked(element)

/** What has been seen to draw a secret field's value. */
const echoes = new WeakSet<Element>()
/** A "show password" button turns a password field into a plain one. */
const knownSecret = new WeakSet<Element>()

/** Whether a field's value is for the visitor alone to read and to type. */
export function isSecret(field: Element) {
  if (!knownSecret.has(field) && hasValue(field) && looksSecret(field)) knownSecret.add(field)
  return knownSecret.has(field) || hasMark(field, 'mask')
}

/** To be called before any look at the page. It also learns of the passwords that the look will not get as far as. */
export function noteSecrets() {
  for (const field of document.querySelectorAll<HTMLInputElement>(
    'input[type=password], input[autocomplete=one-time-code]',
  )) {
    knownSecret.add(field)
    if (field.type !== 'password') for (const echo of echoesOf(field)) echoes.add(echo)
  }
}
