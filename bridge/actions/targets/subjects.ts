/**
 * What a control is about: its row, or else its heading. Frameworks reuse elements, so the "Delete" that was read
 * beside one order may now stand beside another, with the same name.
 */

import { publicText } from '../../page/public-text.ts'
import { cut } from '../../page/text.ts'
import { nameOf, shownText } from '../page/names.ts'
import { isPrivate, isSecret } from '../page/privacy.ts'
import { fieldSelector, hasValue, headingLevel, isTextBox, roleOf } from '../page/roles.ts'
import { childrenOf, holds, is, isElement, isText, lineage } from '../page/tree.ts'

const rows = 'tr, li, article, [role=row], [role=listitem]'
const headings = 'h1, h2, h3, h4, h5, h6, [role=heading]'
const regions = 'body, main, nav, [role=tablist], [role=menu], [role=listbox]'
/** What changes while a row stays the same. */
const passing =
  'time, output, label, select, ul ul, [role=timer], [role=status], [role=alert], [role=tooltip], [role=menu]'
/** In characters. A block with more text is a part of the page, and not a row. */
const longestRow = 400
/** How far up a row without a role is looked for. */
const levels = 6

/** Remembers what it has read, so one is good for a single look at the page. */
export class Subjects {
  readonly #texts = new Map<Element, string>()
  readonly #headings = new Map<Element, Element[]>()

  /** Compared within the page, and never sent. */
  identityOf(control: Element) {
    // "Delete" under "Danger zone" is about whatever a heading further out names.
    const isLoose = roleOf(control) === 'button' && !control.closest(rows)
    const outline = isLoose ? this.#headingsOver(control).map((heading) => this.#textOf(heading)) : []
    return [this.#subjectOf(control), control.getAttribute('href'), ...new Set(outline)].join('\n')
  }

  /** For a card, or a line that was found. */
  wordsFor(control: Element) {
    const words = publicText(this.#subjectOf(control))
    return words === nameOf(control) ? '' : cut(words, 160)
  }

  rowOf(control: Element) {
    const around = lineage(control).slice(1)
    const row = around.find((outer) => outer.matches(rows))
    if (row && this.#textOf(row)) return row
    for (const outer of around.slice(0, levels)) {
      if (outer.matches(regions)) return undefined
      const text = this.#textOf(outer)
      if (text.length > longestRow) return undefined
      if (!text || text === control.textContent.trim()) continue
      // The text around a form's fields changes as they are filled in, so there only repetition shows a row.
      if (!outer.querySelector(fieldSelector) || hasTwin(outer, control)) return outer
    }
  }

  #subjectOf(control: Element) {
    const title = this.#titleBeside(control)
    if (title) return title
    const subject = this.rowOf(control) ?? this.#headingOf(control)
    return subject ? this.#textOf(subject) : ''
  }

  /** A row with no plain text, as in a to-do list, goes by its first label or button. */
  #titleBeside(control: Element) {
    const row = hasValue(control) ? null : control.parentElement?.closest(rows)
    if (!row || this.#textOf(row)) return undefined
    const title = [...row.querySelectorAll('label, button')].find((other) => other.textContent.trim())
    if (!title || title.contains(control) || title.closest(rows) !== row) return undefined
    const text = shownText(title)
    return text === nameOf(control) ? undefined : text
  }

  #headingOf(control: Element) {
    const block = lineage(control)
      .slice(1)
      .find((outer) => this.#headingsIn(outer).length > 0)
    return block && this.#headingIn(block, control)
  }

  #headingsOver(control: Element) {
    return lineage(control)
      .slice(1)
      .flatMap((outer) => this.#headingIn(outer, control) ?? [])
  }

  #headingIn(block: Element, control: Element) {
    const heading = this.#headingsIn(block).findLast(
      (other) => holds(other, control) || other.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_FOLLOWING,
    )
    return heading?.checkVisibility() && !lineage(heading).some(isPrivate) ? heading : undefined
  }

  /** A block's first heading, and those that divide it. Any other heads only a part of it. */
  #headingsIn(block: Element) {
    let found = this.#headings.get(block)
    if (found) return found
    const first = block.querySelector(headings)
    found = first ? [first, ...[...block.children].filter(headingLevel)] : []
    this.#headings.set(block, found)
    return found
  }

  #textOf(element: Element) {
    let text = this.#texts.get(element)
    if (text !== undefined) return text
    text = ''
    for (const child of childrenOf(element)) {
      if (text.length > longestRow) break
      if (isText(child)) text += child.data.replace(/\s+/g, ' ')
      else if (isElement(child)) text += this.#share(child)
    }
    text = text.replace(/ +/g, ' ').trim()
    this.#texts.set(element, text)
    return text
  }

  /** What a child adds. Links and typed values tell rows apart; buttons are the same in each. */
  #share(child: Element) {
    if (isPrivate(child) || child.localName === 'svg' || child.matches(passing)) return ' '
    if (!is(child, 'slot') && !child.checkVisibility()) return ' '
    if (isTextBox(child)) return isSecret(child) ? ' ' : ` ${child.value} `
    const role = roleOf(child)
    return role && role !== 'link' ? ' ' : ` ${this.#textOf(child)} `
  }
}

function hasTwin(block: Element, control: Element) {
  const neighbours = [block.previousElementSibling, block.nextElementSibling]
  const others = neighbours.flatMap((other) =>
    other?.localName === block.localName ? [...other.querySelectorAll(control.localName)].slice(0, 8) : [],
  )
  const name = others.length > 0 && nameOf(control)
  return others.some((other) => nameOf(other) === name)
}
