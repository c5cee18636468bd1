/** What the visitor can see, and where. */
import { isToggle } from './roles.ts'
import { closest, documentIn, holds, is, isChat, labelsOf, lineage, referredTo } from './tree.ts'

export const isDrawn = (element: Element) => element.checkVisibility({ visibilityProperty: true })

/** The page has taken it away from assistive technology, as it does with all that lies behind its own dialogs. */
export const isWithdrawn = (element: Element) =>
  element.getAttribute('aria-hidden') === 'true' || element.hasAttribute('inert')

/** What the visitor sees of a control. A styled field shrinks or hides its input, and shows a label or a wrapper. */
export function faceOf(control: Element) {
  if (!is(control, 'input') || hasSize(control)) return control
  const wrappers = isDrawn(control) ? lineage(control).slice(1, 4) : []
  return [...(isToggle(control) ? labelsOf(control) : []), ...wrappers].find(hasSize) ?? control
}

function hasSize(element: Element) {
  const { width, height } = element.getBoundingClientRect()
  return width > 2 && height > 2 && isDrawn(element)
}

/** Its box in the page's viewport, also from inside a frame. */
export function boxOf(element: Element) {
  const box = element.getBoundingClientRect()
  if (element.ownerDocument === document) return box
  for (const frame of lineage(element).filter((outer) => outer !== element && is(outer, 'iframe'))) {
    const { x, y } = frame.getBoundingClientRect()
    box.x += x + frame.clientLeft
    box.y += y + frame.clientTop
  }
  return box
}

/** What a pointer at this place would hit if the chat were not there. */
export function elementAt(x: number, y: number, root: Document | ShadowRoot = document): Element | undefined {
  const hit = root.elementsFromPoint(x, y).find((element) => !isChat(element))
  if (hit?.shadowRoot && hit.shadowRoot !== root && hit.getRootNode() === root) {
    return elementAt(x, y, hit.shadowRoot) ?? hit
  }
  const inner = hit && is(hit, 'iframe') && documentIn(hit)
  if (!inner) return hit
  const frame = hit.getBoundingClientRect()
  return elementAt(x - frame.x - hit.clientLeft, y - frame.y - hit.clientTop, inner) ?? hit
}

/** The topmost modal `<dialog>`. Its backdrop counts as a part of it, so it is found anywhere on the screen. */
export function nativeModal() {
  const hit = elementAt(innerWidth / 2, innerHeight / 2)
  return hit && closest(hit, 'dialog:modal')
}

/** The dialog that keeps the visitor from the rest of the page, followed by the menus and messages that lie over it. */
export function modalParts(): Element[] {
  const modal = nativeModal() ?? [...document.querySelectorAll('[aria-modal=true]')].findLast(blocksPage)
  if (!modal) return []
  const popups = [...modal.querySelectorAll('[aria-expanded=true]')].flatMap((open) =>
    referredTo(open, 'aria-controls'),
  )
  const parts = [modal]
  for (const part of [...popups, ...[...document.querySelectorAll(floating)].filter(isOnTop)]) {
    if (!parts.some((other) => other.contains(part) || part.contains(other))) parts.push(part)
  }
  return parts
}

/** Libraries draw these at the end of the body, often with nothing that ties them to the dialog. */
const floating = '[role=menu], [role=listbox], [role=dialog], [role=alertdialog], [role=alert], [role=status]'

function isOnTop(element: Element) {
  const { x, y, width, height } = element.getBoundingClientRect()
  const hit = width > 0 && elementAt(x + width / 2, y + height / 2)
  return !!hit && holds(element, hit)
}

/** Many a cookie banner calls itself modal and blocks nothing. A true one has something spread over the screen. */
function blocksPage(dialog: Element) {
  const { width, left, right } = dialog.getBoundingClientRect()
  if (!isDrawn(dialog) || width === 0 || right <= 0 || left >= innerWidth) return false
  const corner = elementAt(1, 1)
  return !!corner && lineage(corner).some(isVeil)
}

function isVeil(element: Element) {
  const { width, height } = element.getBoundingClientRect()
  return width > innerWidth * 0.9 && height > innerHeight * 0.9 && getComputedStyle(element).position === 'fixed'
}
