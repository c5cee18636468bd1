export type Kind = 'email' | 'bank' | 'card' | 'phone' | 'number'

/** What JSON writes for a line break or a `<`. Results and the page's context are masked as JSON. */
const escaped = String.raw`(?:[nrt]|u[\da-fA-F]{4})`
/** A value starts at the edge of a word or after an escape, and never inside one. */
const startAfter = (word: string) => String.raw`(?:(?<=\\${escaped}|%[\dA-F]{2})|(?<!${word}))(?!(?<=\\)${escaped})`

/** Not every script, since Chinese and Japanese put no space before an address. */
const letter = String.raw`\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{M}`
const email = new RegExp(
  String.raw`${startAfter(`[${letter}\\d]`)}[${letter}\d](?:[${letter}\d._%+'-]|\\_){0,63}(?:@|%40|＠|\\u0040)` +
    String.raw`(?:[\p{L}\p{M}\d-]{1,63}\.){1,6}[${letter}][${letter}\d-]{1,62}`,
  'gu',
)

/** With the marks of direction that a phone puts in a copied number, and a space as an address has it. */
const space = String.raw`(?:[\p{Zs}\u200e\u200f\u202a-\u202e]|%20)`
const date = String.raw`\(?(?:\d{4}-\d\d-\d\d|(?:19|20)\d\d[./]\d\d?[./]\d\d?|\d\d?[./-]\d\d?[./-](?:19|20)\d\d)(?![.-]?\d)`
const price = String.raw`\d{1,8}\.\d\d(?!\.?\d)`
/** Between two digits of one number. A space ends it beside a number that is whole, and before a date or a price. */
const gap = String.raw`(?!(?<=\d{9}) |[).]? 0\d{8}| (?:[-–] )?(?:${date}|${price}))(?:\)? [-–/] \(?|(?:${space}|%2[89]|[().\/+‐-–－-]){0,2})`
const shapes = {
  // Found first and kept, since their digits would pass for a phone's.
  ordinary: [
    String.raw`${date}(?:[T ]\d\d?:\d\d[\d:.+Z-]{0,16})?`,
    price,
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

/**
 * Replaces e-mail addresses, and phone, card and bank numbers. It goes by shape, and errs towards too many:
 * any other number of nine digits or more may be an account's, and counts too.
 */
export function replacePersonalData(text: string, replace: (value: string, kind: Kind) => string) {
  // Addresses go first, or a number before one would take the digits that it starts with.
  return text
    .replace(email, (value) => replace(value, 'email'))
    .replace(number, (value: string, ...rest) => {
      const kind = kindOf(value.replace(/%2[089]/g, ' '), rest.at(-1))
      return kind ? replace(value, kind) : value
    })
}

function kindOf(value: string, { bank, digits }: Partial<Record<keyof typeof shapes, string>>): Kind | undefined {
  const count = value.match(/\p{Nd}/gu)?.length ?? 0
  if (bank) return count >= 10 ? 'bank' : undefined
  if (!digits || count < 8 || isAmount(value)) return undefined
  if (/^[+＋(0]/.test(value)) return 'phone'
  return count >= 13 && count <= 19 ? 'card' : /\D/.test(value) ? 'phone' : 'number'
}

/** A short number, a fraction, or a range such as 2026-2027. */
function isAmount(value: string) {
  const [, from = '', to = ''] = /^(\d{1,8}) ?[-–] ?(\d{1,8})$/.exec(value) ?? []
  // An Indian phone's number has two groups of five, so a long range must also be round.
  const isRange =
    Number(from) < Number(to) && (from.length + to.length === 8 ? to.length === 4 : /00,.*00$/.test(`${from},${to}`))
  return !/^0\d/.test(value) && (isRange || /^\d{1,8}(\.\d+)?$/.test(value))
}
