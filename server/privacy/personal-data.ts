export type Kind = 'email' | 'bank' | 'card' | 'phone' | 'number'

/** A value starts at the edge of a word, or after an escaped line break in JSON. */
const edge = String.raw`(?:(?<=\\[nrt])|(?<![A-Za-z\p{Nd}_\\]))`
const patterns = {
  // Found first and kept, since their digits would pass for a phone's.
  moment: String.raw`\(?(?:\d{4}-\d\d-\d\d|\d\d?[./-]\d\d?[./-](?:19|20)\d\d)(?![.-]?\d)(?:[T ]\d\d?:\d\d[\d:.+Z-]{0,16})?`,
  email: String.raw`[\p{Script=Latin}\d][\p{Script=Latin}\d._%+'-]{0,63}(?:@|%40|＠)[\p{L}\d-]{1,63}(?:\.[\p{Script=Latin}\p{Script=Cyrillic}\d-]{1,63}){1,6}`,
  bank: String.raw`[A-Za-z]{2}\d\d[ -]?(?:[A-Za-z\d]{4}[ -]?)(?:[A-Z]{0,4}\d[A-Z\d]{0,3}[ -]?){1,12}(?<![ -])`,
  digits: String.raw`[+＋]?\(?\p{Nd}(?:[ \u00a0\u202f().\/‐-–－-]{0,2}\p{Nd}){7,40}`,
}
const anyValue = new RegExp(
  `${edge}(?:${Object.entries(patterns)
    .map(([name, pattern]) => `(?<${name}>${pattern})`)
    .join('|')})`,
  'gu',
)

/**
 * Replaces e-mail addresses, and phone, card and bank numbers. It goes by shape, and errs towards too many:
 * any other number of nine digits or more may be an account's, and counts too.
 */
export function replacePersonalData(text: string, replace: (value: string, kind: Kind) => string) {
  return text.replace(anyValue, (value: string, ...rest) => {
    const kind = kindOf(value, rest.at(-1))
    return kind ? replace(value, kind) : value
  })
}

function kindOf(
  value: string,
  { email, bank, digits }: Partial<Record<keyof typeof patterns, string>>,
): Kind | undefined {
  const count = value.match(/\p{Nd}/gu)?.length ?? 0
  if (email) return 'email'
  if (bank) return count >= 10 ? 'bank' : undefined
  if (!digits || (/^\d{1,8}$|^\d{1,8}\.\d{1,2}$|^\d{1,3}\.\d+$|^\d{4}[-–]\d{4}$/.test(value) && !/^0\d/.test(value)))
    return undefined
  if (/^[+＋(0]/.test(value)) return 'phone'
  return count >= 13 && count <= 19 ? 'card' : /\D/.test(value) ? 'phone' : 'number'
}
