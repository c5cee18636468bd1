/** What never leaves the page. Every text that does passes through `publicText`. */
import { hideSecrets } from '../../page/address.ts'
import { hasValue } from './roles.ts'
import { echoesOf, looksSecret } from './secret-fields.ts'
import { isChat, lineage } from './tree.ts'

export const hidden = '(hidden)'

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

/** Matches ahead only, so that a year before a card's number does not use up its first groups. */
const digitGroups =
  /(?<!\d)(?=([2-6]\d{3}(?:\d{10,15}|([ .-])\d{4}\2\d{4}\2\d{4}|([ .-])\d{6}\3\d{4,5}))(?!\d)([ .-]\d{3}(?!\d))?)/g

/** The Luhn check, which tells a card's number from most other long ones. */
function isCardNumber(text: string) {
  const digits = [...text.replace(/\D/g, '')].reverse().map(Number)
  const sum = digits.reduce((sum, digit, place) => sum + (place % 2 ? digit * 2 - (digit > 4 ? 9 : 0) : digit), 0)
  return sum % 10 === 0
}

const cardNumbersIn = (text: string) =>
  [...text.matchAll(digitGroups)].flatMap(
    ([, digits = '', , , more = '']) => [digits, digits + more].find(isCardNumber) ?? [],
  )

export const hasCardNumber = (text: string) => cardNumbersIn(text).length > 0

/** Controls, icon-font glyphs, and what is invisible or reorders a text. The joiners that some scripts need stay. */
const unreadable = /(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Co}]/gu

/** One line, without card numbers, keys, or the secrets of any address in it. */
export function publicText(text: string) {
  const line = text.replace(/\s+/g, ' ').replace(unreadable, '').replace(/ {2,}/g, ' ').trim()
  if (line.length < 8) return line
  return cardNumbersIn(line)
    .reduce((rest, number) => rest.replace(number, hidden), line)
    .replace(/\S{8,}/g, (word) => (word.length < 22 && !word.includes('=') ? word : publicWord(word)))
}

const publicWord = (word: string) => hideSecrets(word.replace(/(?<=:\/\/)[^/@]+(?=@)/, hidden), () => hidden)
