import { cardsAmong, isAmount, isEpochTime, isRow } from './numbers.ts'

type Kind = 'email' | 'bank' | 'card' | 'phone' | 'number'

/** What JSON writes for a line break or a `<`. Results and the page's context are masked as JSON. */
const escaped = String.raw`(?:[nrt]|u[\da-fA-F]{4})`
/** A value starts at the edge of a word or after an escape, and never inside one. */
const startAfter = (word: string) => String.raw`(?:(?<=\\${escaped}|%[\dA-F]{2})|(?<!${word}))(?!(?<=\\)${escaped})`

/** The scripts in which a space or a sign comes before an address. Chinese and Japanese run straight into one. */
const alphabet = String.raw`\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}`
const letter = String.raw`${alphabet}\p{M}`
const otherLetter = String.raw`[^\P{L}${alphabet}]`
const wordStart = startAfter(String.raw`[${letter}\d]`)
const names = [
  String.raw`${wordStart}[${alphabet}\d](?:[${letter}\d._%+'-]|\\_){0,63}`,
  // Nothing shows where such a name starts, so the words that touch it go too.
  String.raw`(?:${wordStart}[${alphabet}\d]|${otherLetter})[\p{L}\p{M}\d._+-]{0,31}(?<=${otherLetter}\p{M}{0,3})`,
]
const at = String.raw`(?:@|%40|＠|\\u0040)`
const labels = String.raw`(?:[\p{L}\p{M}\d-]{1,63}\.){1,6}`
const domains = [
  String.raw`${labels}[${letter}][${letter}\d-]{1,62}`,
  String.raw`${labels}${otherLetter}(?:${otherLetter}|\p{M}){1,31}`,
]
/** A domain that runs into the next address takes that one's name, and so must take its domain too. */
const email = new RegExp(`(?:${names.join('|')})(?:${at}(?:${domains.join('|')}))+`, 'gu')
const anyAt = new RegExp(at)

/** Cells of a table or a list, among which may be the groups of a card's number. */
const cells = new RegExp(String.raw`${wordStart}\d{4}(?:(?:[,，、\t] ?|\\+t)\d{3,6}(?!\d)){2,}`, 'gu')

/** With the marks of direction that a phone puts in a copied number, and a space as an address has it. */
const space = String.raw`(?:[\p{Zs}\u200e\u200f\u202a-\u202e]|%20)`
const date = String.raw`\(?(?:\d{4}-\d\d-\d\d|(?:19|20)\d\d[./]\d\d?[./]\d\d?|\d\d?[./-]\d\d?[./-](?:19|20)\d\d)(?![.-]?\d)`
const price = String.raw`\d{1,8}\.\d\d(?!\.?\d)`
const octet = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`
/** But not as Danes and Norwegians write a phone's number, in four pairs, or as Spaniards do: 91.123.45.67. */
const ipAddress = String.raw`(?!(?:[2-9]\d\.\d\d|9\d\.\d{3})(?:\.\d\d){2}(?!\d))${octet}(?:\.${octet}){3}(?![.-]?\d)`
/** The code of a country or an area, after which dotted digits are the rest of a phone's number. */
const dialCode = String.raw`(?:[+＋]|(?<![\d.:/-])0)[\d ()]{1,8}`
const ordinaryAhead = `(?: (?:[-–] )?(?:${date}|${price})| (?<!${dialCode} )(?:[-–] )?${ipAddress})`
/** Between two digits of one number. A space ends it beside a number that is whole, and before an ordinary one. */
const gap = String.raw`(?!(?<=\d{9}) |[).]? 0\d{8}|${ordinaryAhead})(?:\)? [-–/] \(?|(?:${space}|%2[89]|[().\/+‐-–－-]){0,2})`
const shapes = {
  // Found first and kept, since their digits would pass for a phone's.
  ordinary: [
    String.raw`${date}(?:[T ]\d\d?:\d\d[\d:.+Z-]{0,16})?`,
    price,
    ipAddress,
    String.raw`[\da-fA-F]{8}(?:-[\da-fA-F]{4}){3}-[\da-fA-F]{12}`,
    String.raw`(?=\d{0,23}[a-f])[\da-f]{24,}`,
  ].join('|'),
  bank: String.raw`[A-Za-z]{2}\d\d(?:${space}|-)?[A-Za-z\d]{4}(?:(?:${space}|-)?[A-Z]{0,4}\d[A-Z\d]{0,3}){1,12}`,
  digits: String.raw`[+＋]?\(?\p{Nd}(?:${gap}\p{Nd}){7,}`,
}
const number = new RegExp(
  `${startAfter(String.raw`[A-Za-z\p{Nd}]_?`)}(?:${Object.entries(shapes)
    .map(([name, shape]) => `(?<${name}>${shape})`)
    .join('|')})`,
  'gu',
)

type Replace = (value: string, kind: Kind) => string

/**
 * Replaces e-mail addresses, and phone, card and bank numbers. It goes by shape, and errs towards too many:
 * any other number of nine digits or more may be an account's, and counts too. `name` is that of the text's field.
 */
export function replacePersonalData(text: string, replace: Replace, name = '') {
  // Addresses go first, or a number before one would take the digits that it starts with.
  const rest = anyAt.test(text) ? text.replace(email, (value) => replace(value, 'email')) : text
  return rest
    .replace(cells, (row) => replaceCards(row, replace))
    .replace(number, (value: string, ...match) => {
      const [offset, whole, groups] = match.slice(-3)
      const before = offset === 0 ? name : whole.slice(Math.max(0, offset - 30), offset)
      const kind = kindOf(value.replace(/%2[089]/g, ' '), before, groups)
      return kind ? replace(value, kind) : value
    })
}

function replaceCards(row: string, replace: Replace) {
  // Each group is followed by what parts it from the next.
  const pieces = row.split(/(\D+)/)
  for (const { first, last } of cardsAmong(row.split(/\D+/))) {
    const [from, to] = [2 * first, 2 * last + 1]
    const card = pieces.slice(from, to).join('')
    pieces.fill('', from, to)
    pieces[from] = replace(card, 'card')
  }
  return pieces.join('')
}

function kindOf(value: string, before: string, { bank, digits }: Partial<typeof shapes>): Kind | undefined {
  const count = value.match(/\p{Nd}/gu)?.length ?? 0
  if (bank) return count >= 10 ? 'bank' : undefined
  if (!digits || count < 8 || isAmount(value) || isEpochTime(value, before) || isRow(value)) return undefined
  if (/^[+＋(0]/.test(value)) return 'phone'
  return count >= 13 && count <= 19 ? 'card' : /\D/.test(value) ? 'phone' : 'number'
}
