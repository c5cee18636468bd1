/** Goes through the page in reading order, and no further than its reader wants. */

import { hidden, publicText } from '../../page/public-text.ts'
import { nameOf } from '../page/names.ts'
import { isIgnored, isMasked, isPrivate, noteSecrets } from '../page/privacy.ts'
import { controlSelector, hasValue, headingLevel, isToggle, roleOf } from '../page/roles.ts'
import { isDrawn, isWithdrawn } from '../page/sight.ts'
import { childrenOf, is, isElement, isText, lineage, parentOf } from '../page/tree.ts'
import { controlOf } from './controls.ts'
import { type Line, LineWriter, longLine, type Place } from './lines.ts'
import { quoted } from './wording.ts'

export interface Route {
  /** The dialog that is open, or none for the whole page. */
  roots: Element[]
  from?: Place
  /** Chooses among an element's children. */
  narrow?(children: Node[], parent: Element): Node[]
}

/** What an element hands down to all that it holds. */
interface Setting {
  /** In a table's row or a heading, where nothing begins a new line. */
  oneLine?: boolean
  /** The text has been told already, as a control's name. */
  told?: boolean
  invisible?: boolean
  /** A pointer cursor is inherited, and marks only the outermost element as clickable. */
  pointer?: boolean
}

const unread = /^(script|style|noscript|template|canvas|video|audio|object|datalist|title|desc|defs|path)$/
const pieces = new RegExp(`.{1,${longLine}}(?: |$)|.{1,${longLine}}`, 'gu')

/** Hands `take` one line after another, until it returns false. */
export function walk({ roots, from, narrow }: Route, take: (line: Line) => boolean) {
  noteSecrets()
  const out = new LineWriter(take)
  const start = from && (isElement(from.node) ? from.node : parentOf(from.node))
  /** The way down to `from`, until that is reached. */
  let way = from && new Set([from.node, ...(start ? lineage(start) : [])])

  function visitAll(nodes: Node[], setting: Setting) {
    for (const node of nodes) {
      if (out.full) return
      if (node === from?.node) way = undefined
      if (way && !way.has(node)) continue
      if (isElement(node)) visit(node, setting)
      else if (isText(node) && !setting.told && !setting.invisible) writeText(node)
    }
  }

  function visitChildren(element: Element, setting: Setting) {
    const isShut = is(element, 'details') && !element.open
    const children = isShut ? [...element.querySelectorAll(':scope > summary')] : childrenOf(element)
    visitAll(narrow?.(children, element) ?? children, setting)
  }

  function writeText(node: Text) {
    if (node.length <= longLine) return out.text(node.data, node)
    const first = node === from?.node ? from.piece : 0
    for (const [piece, text] of (publicText(node.data).match(pieces) ?? []).entries()) {
      if (piece < first || out.full) continue
      if (piece > first) out.end()
      out.text(text, node, piece)
    }
  }

  function visit(element: HTMLElement, outer: Setting) {
    if (unread.test(element.localName) || isIgnored(element) || isWithdrawn(element)) return
    const { display, visibility, cursor } = getComputedStyle(element)
    if (display === 'none' || element.hidden === 'until-found') return
    const setting = { ...outer, invisible: visibility !== 'visible', pointer: outer.pointer || cursor === 'pointer' }
    const role =
      roleOf(element) ?? (setting.pointer && !outer.pointer && isClickable(element) ? 'clickable' : undefined)
    const isBlock = !!role || is(element, 'br') || !/^(inline|contents|ruby)/.test(display)
    const gap = () =>
      isBlock && !outer.oneLine ? out.end() : display !== 'inline' || isBlock ? out.space() : undefined

    gap()
    if (role && !setting.invisible) visitControl(element, role, setting)
    else if (!isMasked(element)) visitStructure(element, setting)
    else if (!setting.invisible) out.part(hidden, element)
    gap()
  }

  function visitControl(element: Element, role: string, setting: Setting) {
    const control = controlOf(element, role)
    // With no name and no icon, it is a part of some other control.
    if (!way && control.text !== 'clickable ""') out.part(control, element)
    if (isPrivate(element) || is(element, 'select') || is(element, 'textarea')) return
    const isCut = !hasValue(element) && control.name.endsWith('…')
    if (isCut || (element.firstElementChild && element.querySelector(controlSelector))) {
      visitChildren(element, { ...setting, told: !isCut, pointer: true })
    }
  }

  function visitStructure(element: Element, setting: Setting) {
    const kind = element.getAttribute('role') ?? element.localName
    const level = headingLevel(element)
    const note = !way && !setting.invisible && noteOn(element, kind, setting)
    if (note) out.part(note, element)
    if (note && !setting.oneLine) out.end()

    if (level && !setting.oneLine) {
      out.lead('#'.repeat(level))
      visitChildren(element, { ...setting, oneLine: true })
      out.lead('')
    } else if (kind === 'tr' || kind === 'row') {
      out.end()
      visitChildren(element, { ...setting, oneLine: true })
      out.end()
    } else if (is(element, 'label')) visitLabel(element, setting)
    else {
      if (!way && /^(td|th|(grid)?cell|(column|row)header)$/.test(kind)) out.part('|', element)
      visitChildren(element, setting)
    }
  }

  function visitLabel(label: HTMLLabelElement, setting: Setting) {
    const { control } = label
    if (!control || lineage(control).some(isIgnored)) return visitChildren(label, setting)
    const standsIn = isToggle(control) && !isDrawn(control) && !setting.invisible && !lineage(control).some(isPrivate)
    if (standsIn && !way) out.part(controlOf(control, roleOf(control) ?? 'checkbox'), label)
    const isName = (standsIn || isDrawn(control)) && !isWithdrawn(control) && !control.hasAttribute('aria-label')
    visitChildren(label, { ...setting, told: setting.told || isName, pointer: true })
  }

  for (const root of roots.length > 0 ? roots : [document.body]) {
    // A dialog may stand in a private region.
    if (!lineage(root).slice(1).some(isPrivate)) visitAll([root], {})
  }
  out.end()
}

/** Something that only a script makes a control of. */
const isClickable = (element: Element) =>
  !is(element, 'label') && !is(element, 'body') && (is(element, 'tr') || !element.querySelector(controlSelector))

/** What the outline says of an element, besides its text. */
function noteOn(element: Element, kind: string, { told }: Setting) {
  const label = () => (element.matches('[aria-label], [aria-labelledby], iframe') ? ` ${quoted(nameOf(element))}` : '')
  if (is(element, 'iframe'))
    return `frame${label()}${element.contentDocument ? ':' : ' is of another site, and out of reach'}`
  if (/^(dialog|alertdialog|radiogroup)$/.test(kind)) return `${kind}${label()}:`
  const picture = kind === 'img' && !told && publicText(element.getAttribute('alt') ?? element.ariaLabel ?? '')
  return picture && `image ${quoted(picture, 100)}`
}
