export interface Passage {
  heading: string
  text: string
}

/** In characters: a few paragraphs, which is enough to answer from and little enough to rank. */
const longest = 1_500

/** Cuts a text at its headings, and a long section at the widest break that keeps each piece short enough. */
export function* passagesOf(text: string): Generator<Passage> {
  for (const section of text.split(/^(?=#{1,6} )/m)) {
    const [, heading = '', body = ''] = /^(?:#+ +([^\n]*))?(.*)$/s.exec(section) ?? []
    for (let rest = body.trim(); rest; ) {
      const end = rest.length <= longest ? rest.length : lastBreak(rest.slice(0, longest))
      yield { heading: heading.trim().slice(0, 200), text: rest.slice(0, end).trim().toWellFormed() }
      rest = rest.slice(end).trimStart()
    }
  }
}

function lastBreak(text: string) {
  const ends = ['\n\n', '\n', '. ', '。', ' '].map((mark) => text.lastIndexOf(mark) + 1)
  return ends.find((end) => end > longest / 3) ?? longest
}
