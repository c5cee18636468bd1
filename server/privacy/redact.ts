/** Shorter than this, a secret guards nothing, and taking it out would garble ordinary words and numbers. */
const shortest = 4

/** Takes credentials out of a text, in the forms in which an API echoes them. Redact first and cut afterwards. */
export function redactor(secrets: string[]): (text: string) => string {
  const forms = secrets.filter(({ length }) => length >= shortest).flatMap((secret) => [secret, ...inBase64(secret)])
  if (forms.length === 0) return (text) => text
  // The longest first, so that a secret which begins with another is taken out whole.
  const patterns = [...new Set(forms)]
    .sort((a, b) => b.length - a.length)
    .map((form) => [...form].map(spellings).join(''))
  const anySecret = new RegExp(patterns.join('|'), 'g')
  return (text) => text.replace(anySecret, '[redacted]')
}

/** Encoded whole, and as part of a longer text, where its digits depend on how many bytes come before it. */
function inBase64(secret: string) {
  const bytes = Buffer.from(secret)
  const whole = bytes.toString('base64')
  const inner = [0, 1, 2].map((before) =>
    Buffer.concat([Buffer.alloc(before), bytes])
      .toString('base64')
      .slice(Math.ceil((before * 4) / 3), Math.floor(((before + bytes.length) * 4) / 3)),
  )
  return [whole, whole.replace(/=+$/, ''), ...inner.filter(({ length }) => length >= 2 * shortest)].flatMap((form) => [
    form,
    form.replaceAll('+', '-').replaceAll('/', '_'),
  ])
}

const otherSpellings: Record<string, string> = {
  ' ': '\\+',
  '\n': '\\\\{1,8}n',
  '\r': '\\\\{1,8}r',
  '\t': '\\\\{1,8}t',
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
}

/** A pattern for one character. Encoders differ in which ones they escape, so each may be escaped or not. */
function spellings(character: string) {
  if (/[A-Za-z0-9]/.test(character)) return character
  const units = character.split('').map((unit) => unit.charCodeAt(0))
  const point = character.codePointAt(0) as number
  const plain = units.map((unit) => `\\u${unit.toString(16).padStart(4, '0')}`).join('')
  // An address inside an address, or JSON inside a JSON string, is escaped again.
  const inUrl = [...Buffer.from(character)].map((byte) => `%(?:25)?${hex(byte, 2)}`).join('')
  const inJson = units.map((unit) => `\\\\{1,8}u${hex(unit, 4)}`).join('')
  const inHtml = `&#(?:0*${point}|x0*${hex(point, 1)});`
  const backslashes = '"/\\'.includes(character) ? '\\\\{0,15}' : ''
  return `(?:${[inUrl, inJson, inHtml, otherSpellings[character] ?? [], backslashes + plain].flat().join('|')})`
}

const hex = (value: number, digits: number) =>
  value
    .toString(16)
    .padStart(digits, '0')
    .replace(/[a-f]/g, (digit) => `[${digit}${digit.toUpperCase()}]`)
