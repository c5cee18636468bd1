import { searchTerms } from '../tools/search-terms.ts'

export interface Passage {
  heading: string
  text: string
}

/** In characters: a few paragraphs, which is enough to answer from and little enough to rank. */
const longest = 1_500
const longestHeading = 600

/** Cuts a text at its headings, and a long section at the widest break that keeps each piece short enough. */
export function* passagesOf(text: string): Generator<Passage> {
  for (const { heading, body } of sectionsOf(text)) {
    for (let rest = body.trim(); rest; ) {
      const end = rest.length <= longest ? rest.length : lastBreak(rest.slice(0, longest))
      yield { heading: heading.slice(0, longestHeading).toWellFormed(), text: rest.slice(0, end).trim().toWellFormed() }
      rest = rest.slice(end).trimStart()
    }
  }
}

/** No heading is lost: one with nothing under it joins the next, and one that is last or too long is also text. */
function* sectionsOf(text: string) {
  let heading = ''
  for (const section of text.split(/^(?=#{1,6} )/m)) {
    const [, own = '', body = ''] = /^(?:#+ +([^\n]*))?(.*)$/s.exec(section) ?? []
    heading += `${heading && ' › '}${own.trim()}`
    const isLong = heading.length > longestHeading
    if (!isLong && !body.trim()) continue
    yield { heading, body: isLong ? heading + body : body }
    heading = ''
  }
  yield { heading: '', body: heading }
}

function lastBreak(piece: string) {
  // Not within a number, whose halves masking would not know for a card's or a phone's.
  const text = piece.replace(/(?<=[\d)],?) (?=[\d(]|$)/g, '_')
  const ends = ['\n\n', '\n', '. ', '。', ' '].map((mark) => text.lastIndexOf(mark) + 1)
  return ends.find((end) => end > longest / 3) ?? longest
}

/** A passage with its words, for a document that is searched too seldom to keep an index of. */
export interface Searchable extends Passage {
  terms: string
}

export const searchable = (passage: Passage): Searchable => ({
  ...passage,
  terms: ` ${[...new Set(searchTerms.tokenize(`${passage.heading} ${passage.text}`))].join(' ')} `,
})

/** The five that have most of the query's words, where a rare word counts for more. */
export function searchPassages(passages: Searchable[], query: string) {
  const scores = new Map<Searchable, number>()
  for (const term of new Set(searchTerms.tokenize(query))) {
    const having = passages.filter(({ terms }) => terms.includes(` ${term} `))
    for (const passage of having)
      scores.set(passage, (scores.get(passage) ?? 0) + Math.log(1 + passages.length / having.length))
  }
  return [...scores]
    .sort(([, a], [, b]) => b - a)
    .slice(0, 5)
    .map(([passage]) => passage)
}
