import { boxOf } from '../page/sight.ts'
import { isElement } from '../page/tree.ts'

/** Children beyond this number are taken to lie one below the other, and are searched by halves. */
const longList = 64

/** Leaves out what has scrolled off the top, and the part of a long menu that would keep the reader from the page. */
export function fromViewport() {
  const view = {
    skipped: false,
    narrow(children: Node[], parent: Element) {
      const { top, bottom } = boxOf(parent)
      const isLongMenu = bottom > innerHeight && !!parent.closest('nav, aside, [role=navigation]')
      if (top >= 0 && parent.scrollTop === 0 && !isLongMenu) return children

      const elements = children.filter(isElement)
      const isOff = (element: Element) => isAbove(element) || (isLongMenu && boxOf(element).top > innerHeight)
      const off = elements.length > longList && !isLongMenu ? leadingAbove(elements) : elements.filter(isOff)
      // A table's head says what its columns are.
      const dropped = new Set<Node>(off.filter((element) => element.localName !== 'thead' && !element.closest('thead')))
      view.skipped ||= dropped.size > 0
      return children.filter((child) => !dropped.has(child))
    },
  }
  return view
}

function isAbove(element: Element) {
  const { bottom, height } = boxOf(element)
  return height > 0 && bottom <= 0
}

function leadingAbove(elements: Element[]) {
  let low = 0
  let high = elements.length
  while (low < high) {
    const middle = (low + high) >> 1
    if (isAbove(elements[middle] as Element)) low = middle + 1
    else high = middle
  }
  return elements.slice(0, low)
}
