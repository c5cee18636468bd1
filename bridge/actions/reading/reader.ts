/** `read_page` and `find_on_page`. */
import { publicText } from '../../page/public-text.ts'
import { publicTitle } from '../../page/title.ts'
import { modalParts } from '../page/sight.ts'
import { holds, is, isElement, parentOf } from '../page/tree.ts'
import { optionsOf } from '../page/values.ts'
import type { Refs } from '../targets/refs.ts'
import { Subjects } from '../targets/subjects.ts'
import { type Line, type Place, textOf } from './lines.ts'
import { fromViewport } from './viewport.ts'
import { walk } from './walk.ts'
import { quoted, tokensIn } from './wording.ts'

/** In tokens, with room left below 2,000 for a first and a last line. */
const budget = 1_850
const tokensInRef = 4
const keptCursors = 20

export type Reader = ReturnType<typeof createReader>

export function createReader(refs: Refs) {
  const cursors = new Map<string, { place: Place; skipped: boolean }>()

  /** Takes lines until it is full. Only those that it takes get refs. */
  function sheet(room = budget) {
    const subjects = new Subjects()
    const lines: string[] = []
    return {
      lines,
      subjects,
      add(line: Line, after = '') {
        room -= tokensIn(textOf(line) + after) + controlsIn(line).length * tokensInRef
        if (room < 0 && lines.length > 0) return false
        lines.push(textOf(line, (control) => refs.give(control, subjects)) + after)
        return true
      },
    }
  }

  function read(cursor?: string) {
    const roots = modalParts()
    const resumed = cursor && cursor !== 'top' ? resume(cursor, roots) : undefined
    const view = cursor || roots.length > 0 ? undefined : fromViewport()
    const { lines, add } = sheet()
    let rest: Place | undefined
    walk({ roots, from: resumed?.place, narrow: view?.narrow }, (line) => {
      if (!add(line)) rest = line.start
      return !rest
    })

    const skipped = view?.skipped ?? resumed?.skipped ?? false
    return [
      `page ${quoted(publicTitle(), 80)}`,
      roots.length > 0 && 'A dialog is open, and the rest of the page is out of reach until it closes.',
      view?.skipped && 'This starts at what the visitor sees. Cursor "top" reads all, from the start.',
      ...lines,
      rest ? `cursor: ${keep(rest, skipped)}` : skipped && 'cursor: top',
    ]
      .filter(Boolean)
      .join('\n')
  }

  function keep(place: Place, skipped: boolean) {
    const cursor = `c${refs.nextNumber()}`
    cursors.set(cursor, { place, skipped })
    for (const old of [...cursors.keys()].slice(0, -keptCursors)) cursors.delete(old)
    return cursor
  }

  function resume(cursor: string, roots: Element[]) {
    const kept = cursors.get(cursor)
    const node = kept?.place.node
    const element = node && (isElement(node) ? node : parentOf(node))
    if (element && (roots.length > 0 ? roots : [document.body]).some((root) => holds(root, element))) return kept
    throw new Error('The page has changed since that cursor. Call read_page without one.')
  }

  /** The lines with the most words of the query. */
  function find(query: string) {
    const words = folded(query).match(/[\p{L}\p{M}\d]+/gu) ?? [query]
    let best: Line[] = []
    let bestScore = 1
    walk({ roots: modalParts() }, (line) => {
      const text = folded([textOf(line), ...unlistedOptions(line)].join(' '))
      const score = words.filter((word) => text.includes(word)).length
      if (score > bestScore) [best, bestScore] = [[], score]
      if (score === bestScore) best.push(line)
      return true
    })
    if (best.length === 0) return 'Nothing on the page has those words. Try others, or read_page.'

    const { lines, add, subjects } = sheet(budget - 200)
    best.every((line) => {
      const [only] = line.parts.length === 1 ? controlsIn(line) : []
      const subject = only && subjects.wordsFor(only.element)
      return add(line, subject ? ` in ${quoted(subject, 80)}` : '')
    })
    const extent = bestScore === words.length ? 'all' : 'some'
    return [
      `Lines with ${extent} of those words: ${best.length}${lines.length < best.length ? `. The first ${lines.length}:` : ''}`,
      ...lines,
      `To read on from the first, use cursor "${keep((best[0] as Line).start, false)}".`,
    ].join('\n')
  }

  return { read, find, sheet }
}

const controlsIn = ({ parts }: Line) => parts.filter((part) => typeof part !== 'string')

/** A long list of options is cut short in the outline, and can still be searched. */
const unlistedOptions = (line: Line) =>
  controlsIn(line).flatMap(({ element, text }) =>
    is(element, 'select') && text.includes(' options=') ? optionsOf(element).map(({ label }) => publicText(label)) : [],
  )

const folded = (text: string) =>
  text
    .normalize('NFD')
    .replace(/[\u0300-\u036f]/g, '')
    .toLowerCase()
