import { modalParts } from '../page/sight.ts'
import { type Line, textOf } from './lines.ts'
import type { Reader } from './reader.ts'
import { walk } from './walk.ts'

const mostLines = 20_000
const tokens = { added: 900, removed: 200 }

/** Notes the page as it is. Returns a function that tells how it differs by then, leaving out the `known` controls. */
export function watchChanges(reader: Reader) {
  const before = snapshot()

  return (known: Element[] = []) => {
    const after = snapshot()
    if (after.address !== before.address) return `The address changed.\n${reader.read()}`
    if (after.modal !== before.modal)
      return `${after.modal ? 'A dialog opened' : 'The dialog closed'}.\n${reader.read()}`

    const isNews = ({ parts }: Line) => !parts.every((part) => typeof part !== 'string' && known.includes(part.element))
    const added = without(after.lines, before.lines).filter(isNews)
    const shown = new Set(added.flatMap(elementsIn))
    // A control that changed is told once, as it is now.
    const removed = without(before.lines, after.lines).filter(
      (line) => isNews(line) && !(line.parts.length === 1 && elementsIn(line).some((element) => shown.has(element))),
    )
    const asText = (line: Line) => ({ ...line, parts: [textOf(line)] })
    return [
      ...list('New or changed on the page:', added, reader.sheet(tokens.added)),
      ...list('No longer on the page:', removed.map(asText), reader.sheet(tokens.removed)),
    ].join('\n')
  }
}

function snapshot() {
  const roots = modalParts()
  const lines: Line[] = []
  walk({ roots }, (line) => lines.push(line) < mostLines)
  return { lines, modal: roots[0], address: location.href }
}

function without(lines: Line[], others: Line[]) {
  const matches = Map.groupBy(others, (line) => textOf(line))
  return lines.filter((line) => !matches.get(textOf(line))?.pop())
}

const elementsIn = ({ parts }: Line) => parts.flatMap((part) => (typeof part === 'string' ? [] : part.element))

function list(title: string, lines: Line[], sheet: ReturnType<Reader['sheet']>) {
  if (lines.length === 0) return []
  lines.every((line) => sheet.add(line))
  const more = lines.length - sheet.lines.length
  return [title, ...sheet.lines.map((line) => `  ${line}`), ...(more > 0 ? [`and ${more} more lines`] : [])]
}
