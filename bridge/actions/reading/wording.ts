/** How the page's own words are set in a result, so that they cannot pass for Pagehand's. */
import { cut } from '../../page/text.ts'

/** What could be taken for a ref, a cursor, or one of the server's tags. */
const markup = /\[(?=\s*\d)|(?<=cursor\s*):|<(?=\/?(?:context|timer|call)\b)/gi

export const defused = (text: string) => text.replace(markup, '\\$&')

export const quoted = (text: string, max = 300) => defused(JSON.stringify(cut(text, max)))

/** Names are the same whatever their case, their spacing and the escapes that `quoted` gave them. */
export function isSameName(one: string, other: string) {
  const plain = (name: string) =>
    name
      .normalize()
      .replace(/[\s\\]+/g, '')
      .toLowerCase()
  return plain(one) === plain(other)
}

/** What is likely to cost a token. A character or a run may count under several of these. */
const costs = [
  { tokens: 1, pattern: /[A-Z]?[a-z]{1,4}|[A-Z]{1,2}|\d{1,3}| (?=\d)|\S/g },
  // Characters of three bytes, which take two tokens where they are rare.
  { tokens: 1, pattern: /[\u0800-\ud7ff]/g },
  // Letters that are no word.
  { tokens: 2, pattern: /[b-df-hj-np-tv-z]{3}/g },
]

/** An estimate that errs upwards: a tokenizer would weigh more than all of Pagehand. */
export const tokensIn = (line: string) =>
  costs.reduce((sum, { tokens, pattern }) => sum + tokens * (line.match(pattern)?.length ?? 0), 1)
