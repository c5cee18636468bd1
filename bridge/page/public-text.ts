/** Every text that Pagehand takes from the page passes through `publicText`. */
import { hideSecrets } from './address.ts'

export const hidden = '(hidden)'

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
