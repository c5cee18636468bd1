/** What never leaves the page. Every text that does passes through `publicText`. */
import { hideSecrets } from '../../page/address.ts'
import { hasValue, isTextBox } from './roles.ts'
import { is, isChat, labelsOf, lineage, referredTo } from './tree.ts'

export const hidden = '(hidden)'

type Mark = 'ignore' | 'mask' | 'write' | 'destructive'

export const hasMark = (element: Element, mark: Mark) => !!element.getAttribute('data-pagehand')?.includes(mark)
export const isUnder = (element: Element, mark: Mark) => lineage(element).some((outer) => hasMark(outer, mark))

/** The chat is ignored like any region, so that no action can reach a card. */
export const isIgnored = (element: Element) => isChat(element) || hasMark(element, 'ignore')
export const isPrivate = (element: Element) => isIgnored(element) || hasMark(element, 'mask')

const secretPurpose = /password|one-time-code|cc-(number|csc|exp)/i
const secretWords = new RegExp(
  [
    'pass ?(word|code|phrase)|passwor[dt]|kennwort|wachtwoord|mot de passe|contrase[ñn]a|senha|пароль|密码|パスワード',
    '\\b(pass|passwd|pwd?|pin|[th]?otp|mfa|2fa|cv[cv]2?|csc|ssn|secret|token)\\b',
    '(one time|verification|security|auth\\w*|recovery|backup|sms|login|access|digit|confirmation) code|two factor',
    '\\b(card|cc) ?(number|num|no)\\b|(credit|debit) ?card|(api|private|access) ?key',
  ].join('|'),
  'i',
)

/** A "show password" button turns a password field into a plain one. */
const knownSecret = new WeakSet<Element>()

/** Whether a field's value is for the visitor alone to read and to type. */
export function isSecret(field: Element) {
  if (!knownSecret.has(field) && hasValue(field) && looksSecret(field)) knownSecret.add(field)
  return knownSecret.has(field) || hasMark(field, 'mask')
}

function looksSecret(field: Element) {
  if (secretPurpose.test(`${field.getAttribute('type')} ${field.getAttribute('autocomplete')}`)) return true
  if (is(field, 'select')) return false
  if (/disc|circle|square/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'))) return true
  if (isDigitBox(field)) return true
  const attributes = ['name', 'id', 'aria-label', 'placeholder', 'title'].map((name) => field.getAttribute(name))
  const labels = [...labelsOf(field), ...referredTo(field, 'aria-labelledby')].map((label) => label.textContent)
  return secretWords.test(asWords([...attributes, ...labels].join(' , ')))
}

/** One of a row of boxes that take a code, a character each. */
function isDigitBox(field: Element) {
  if (!isTextBox(field) || field.maxLength !== 1) return false
  return lineage(field)
    .slice(1, 4)
    .some((outer) => outer.querySelectorAll('input[maxlength="1"]').length >= 4)
}

/** `cardNumber` and `card_number` both read "card number". */
export const asWords = (text: string) => text.replace(/(?<=[a-z])(?=[A-Z])|[\s_+-]+/g, ' ')

const digitGroups = /(?<!\d)[2-6]\d{3}(?:\d{10,15}|([ .-])\d{4}\1\d{4}\1\d{4}|([ .-])\d{6}\2\d{4,5})(?!\d)/g

/** The Luhn check, which tells a card's number from most other long ones. */
function isCardNumber(text: string) {
  const digits = [...text.replace(/\D/g, '')].reverse().map(Number)
  const sum = digits.reduce((sum, digit, place) => sum + (place % 2 ? digit * 2 - (digit > 4 ? 9 : 0) : digit), 0)
  return sum % 10 === 0
}

export const hasCardNumber = (text: string) => !!text.match(digitGroups)?.some(isCardNumber)

/** Controls, icon-font glyphs, and what is invisible or reorders a text. The joiners that some scripts need stay. */
const unreadable = /(?![\u200c\u200d])[\p{Cc}\p{Cf}\p{Co}]/gu

/** One line, without card numbers, keys, or the secrets of any address in it. */
export function publicText(text: string) {
  const line = text.replace(/\s+/g, ' ').replace(unreadable, '').replace(/ {2,}/g, ' ').trim()
  if (line.length < 8) return line
  return line
    .replace(digitGroups, (digits) => (isCardNumber(digits) ? hidden : digits))
    .replace(/\S{8,}/g, (word) => (word.length < 22 && !word.includes('=') ? word : publicWord(word)))
}

const publicWord = (word: string) => hideSecrets(word.replace(/(?<=:\/\/)[^/@]+(?=@)/, hidden), () => hidden)
