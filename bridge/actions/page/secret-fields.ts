/** How a field for a password, a card or a one-time code is known. */
import { fieldSelector, isTextBox } from './roles.ts'
import { is, labelsOf, lineage, referredTo, rootOf } from './tree.ts'

const secretPurpose = /password|one-time-code|cc-(number|csc|exp)/i
const secretWords = new RegExp(
  [
    'pass ?(word|code|phrase)|passwor[dt]|kennwort|wachtwoord|mot de passe|contrase[ñn]a|senha|пароль|密码|パスワード',
    '\\b(pass|passwd|pwd?|pin|[th]?otp|mfa|2fa|cv[cv]|csc|ssn|secret|token)\\b',
    '(one time|verification|security|auth\\w*|recovery|backup|sms|login|access|digit|confirmation) code|two factor',
    '\\b(card|cc) ?(number|num|no)\\b|(credit|debit) ?card|(api|private|access) ?key',
  ].join('|'),
  'i',
)
const naming = ['name', 'id', 'aria-label', 'placeholder', 'title', 'label', 'formcontrolname']
/** In characters. A longer text beside a field is not its caption. */
const longestCaption = 80

/** `cardNumber1` and `card_number_1` both read "card number 1". */
export const asWords = (text: string) => text.replace(/(?<=[a-z])(?=[A-Z\d])|[\s_+-]+/g, ' ')

const tellOfSecret = (texts: (string | null | undefined)[]) => secretWords.test(asWords(texts.join(' , ')))

export function looksSecret(field: Element) {
  // A web component keeps its type and its label on the host, also while its input shows the password.
  const { host } = rootOf(field) as ShadowRoot
  const selves = host?.shadowRoot?.querySelectorAll(fieldSelector).length === 1 ? [field, host] : [field]
  const attributes = (names: string[]) => selves.flatMap((self) => names.map((name) => self.getAttribute(name)))
  if (secretPurpose.test(attributes(['type', 'autocomplete']).join())) return true
  if (is(field, 'select')) return false
  if (/disc|circle|square/.test(getComputedStyle(field).getPropertyValue('-webkit-text-security'))) return true

  const labels = [...labelsOf(field), ...referredTo(field, 'aria-labelledby')].map((label) => label.textContent)
  if (tellOfSecret([...attributes(naming), ...labels])) return true
  if (!isTextBox(field)) return false
  const isNamed = labels.length > 0 || field.hasAttribute('aria-label')
  return isDigitBox(field) || isShortCode(field) || tellOfSecret([...wordsBeside(field, isNamed), groupOfPart(field)])
}

type TextBox = HTMLInputElement | HTMLTextAreaElement

/** One of a row of boxes that take a code, a character each. */
const isDigitBox = (field: TextBox) =>
  field.maxLength === 1 &&
  lineage(field)
    .slice(1, 4)
    .some((outer) => outer.querySelectorAll('input[maxlength="1"]').length >= 4)

/** "Code" alone may be a coupon's or a product's. Those are not six digits. */
const isShortCode = ({ name, id, inputMode, maxLength }: TextBox) =>
  [name, id].includes('code') && (inputMode === 'numeric' || maxLength === 6)

/** A card number in four boxes is named only by their group. */
function groupOfPart(field: TextBox) {
  const group = field.maxLength > 0 && field.maxLength <= 4 ? field.closest('fieldset, [role=group]') : null
  return group && (group.ariaLabel ?? group.querySelector('legend')?.textContent)
}

/** A password that the visitor has made visible is still told by its "Hide password", or by a label that is not tied to it. */
function wordsBeside(field: TextBox, isNamed: boolean) {
  const wrapper = wrappersOf(field).at(-1)
  if (!wrapper) return []
  const eyes = [...wrapper.querySelectorAll('button, [role=button]')]
    .map((button) => `${button.ariaLabel} ${button.getAttribute('title')} ${button.textContent}`)
    .filter((words) => /show|hide|toggle|reveal/i.test(words))
  const caption = isNamed ? null : field.placeholder ? wrapper.querySelector('label:not([for])') : wrapper
  const text = caption?.textContent.replace(/\s+/g, ' ') ?? ''
  return text.length > longestCaption ? eyes : [...eyes, text]
}

/** The small blocks that hold this field and no other, innermost first. */
function wrappersOf(field: Element) {
  const around = lineage(field).slice(1, 4)
  const end = around.findIndex(
    (outer) => is(outer, 'body') || outer.children[12] || outer.querySelectorAll(fieldSelector).length > 1,
  )
  return end < 0 ? around : around.slice(0, end)
}

/** A styled code field is invisible, and the page draws its characters beside it as plain text. */
export function echoesOf(field: HTMLInputElement) {
  const essence = (text: string) => text.replace(/[^\p{L}\d]/gu, '')
  const value = essence(field.value)
  const wrapper = value && wrappersOf(field).find((outer) => essence(outer.textContent) === value)
  return wrapper ? [...wrapper.children].filter((child) => !child.contains(field)) : []
}
