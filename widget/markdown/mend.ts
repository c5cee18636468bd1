import { lexUnfinished, lexUnfinishedInline } from './lexer.ts'

/** A last line that may yet become a bullet, a task's box, a fence, a rule or a table's second line. */
const undecidedLine = /(?<=^|\n)[ \t\d>*+=#`~_|:.)-]*(?:\[[ x]?\]? ?)?$/
/** Lines that will be a table once its second line is whole. */
const tableHead = /(?:^|\n) *\|.*$/
/** The start of a marker, an entity or an address in angle brackets, or half of an emoji. */
const undecidedEnd = /(?:[\s*_~`\\]+|&#?\w*|<[a-z][\w+.-]*:[^\s>]*|\p{Surrogate})$/u
const unfinishedLink = /!?\[([^[\]]*)\]\(\S*(?:\s+(?:["'].*)?)?$|(?<!\w)!?\[([^[\]]*)\]?$/
const opener = /`+|(?<![\w*])\*{1,3}(?=[^\s*])|\*\*(?=[^\s*])|(?<![\p{L}\d_])_{1,3}(?=[^\s_])|~~(?=\S)/gu

/** Lexes the end of a reply in progress as it will most likely turn out, so that no syntax flashes by. */
export const lexMended = (source: string) =>
  lexUnfinished(source.replace(undecidedLine, ''), (run) => lexUnfinishedInline(mend(run.replace(tableHead, ''))))

/** Leaves an unfinished link as its label, and closes what is open. Finished text comes back as it was. */
export function mend(run: string) {
  let text = run.replace(undecidedEnd, '')
  let loose = looseText(text)

  const link = unfinishedLink.exec(loose)
  if (link && !loose.slice(0, link.index).includes('`')) {
    const labelAt = loose.indexOf('[', link.index) + 1
    const label = text.slice(labelAt, labelAt + (link[1] ?? link[2] ?? '').length)
    text = text.slice(0, link.index) + label
    loose = looseText(text)
  }

  let closers = ''
  for (const [marker] of loose.matchAll(opener)) {
    closers = marker + closers
    if (marker.startsWith('`')) break
  }
  return closers ? text.trimEnd() + closers : text
}

/** The text with all that is already markup blanked out, so that any marker left in it is an open one. */
export const looseText = (text: string) =>
  lexUnfinishedInline(text)
    .map(({ type, raw }) => (type === 'text' ? raw : '.'.repeat(raw.length)))
    .join('')
