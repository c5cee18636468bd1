/**
 * What a control is about: its row, or else its heading. Frameworks reuse elements, so the "Delete" that was read
 * beside one order may now stand beside another, with the same name.
 */
import { cut } from '../../page/text.ts'
import { nameOf } from '../page/names.ts'
import { isPrivate, isSecret, publicText } from '../page/privacy.ts'
import { fieldSelector, isTextBox, roleOf } from '../page/roles.ts'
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
  readonly #headings = new Map<Element, Element | null>()

  /** Compared within the page, and never sent. */
  identityOf(control: Element) {
    return `${this.#subjectOf(control)}\n${control.getAttribute('href')}`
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
    const subject = this.rowOf(control) ?? this.#headingOf(control)
    return subject ? this.#textOf(subject) : ''
  }

  #headingOf(control: Element) {
    for (const outer of lineage(control).slice(1)) {
      const heading = this.#headings.get(outer) ?? (this.#headings.has(outer) ? null : outer.querySelector(headings))
      this.#headings.set(outer, heading)
      if (!heading) continue
      const comesFirst =
        holds(heading, control) || heading.compareDocumentPosition(control) & Node.DOCUMENT_POSITION_FOLLOWING
      return comesFirst && heading.checkVisibility() && !lineage(heading).some(isPrivate) ? heading : undefined
    }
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
