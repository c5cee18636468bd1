/**
 * The page as it is drawn: through open shadow roots, slots and same-origin frames.
 * A frame has classes of its own, so nothing here may use `instanceof`.
 */

export const isElement = (node: Node): node is HTMLElement => node.nodeType === Node.ELEMENT_NODE
export const isText = (node: Node): node is Text => node.nodeType === Node.TEXT_NODE

export const is = <Tag extends keyof HTMLElementTagNameMap>(
  element: Element,
  tag: Tag,
): element is HTMLElementTagNameMap[Tag] => element.localName === tag

export const windowOf = (element: Element) => (element.ownerDocument.defaultView ?? window) as typeof window
export const rootOf = (element: Element) => element.getRootNode() as Document | ShadowRoot

/** By document. Some editors hide `frameElement` from their frame, and what frames the page itself is not its own. */
const frames = new WeakMap<Node, Element>()

/** What a same-origin frame holds. */
export function documentIn(frame: HTMLIFrameElement) {
  if (frame.contentDocument) frames.set(frame.contentDocument, frame)
  return frame.contentDocument
}

export function childrenOf(element: Element): Node[] {
  if (is(element, 'iframe')) return [documentIn(element)?.body ?? []].flat()
  const slotted = is(element, 'slot') ? element.assignedNodes() : []
  if (slotted.length > 0) return slotted
  const children: Node[] = []
  // Several times faster than iterating `childNodes`.
  for (let child = (element.shadowRoot ?? element).firstChild; child; child = child.nextSibling) children.push(child)
  return children
}

export function parentOf(node: Node): Element | undefined {
  const parent = (node as Element).assignedSlot ?? node.parentNode
  if (!parent) return undefined
  if (isElement(parent)) return parent
  return parent.nodeType === Node.DOCUMENT_NODE ? frames.get(parent) : (parent as ShadowRoot).host
}

/** The element and all that holds it, innermost first. */
export function lineage(element: Element) {
  const elements: Element[] = []
  for (let next: Element | undefined = element; next; next = parentOf(next)) elements.push(next)
  return elements
}

export const closest = (element: Element, selector: string) => lineage(element).find((next) => next.matches(selector))
export const holds = (outer: Element, inner: Element) => lineage(inner).includes(outer)

/** `querySelectorAll`, also in shadow roots and frames. */
export function findAll(selector: string, root: ParentNode = document): HTMLElement[] {
  const found = [...root.querySelectorAll<HTMLElement>(selector)]
  for (const element of root.querySelectorAll('*')) {
    const inner = is(element, 'iframe') ? documentIn(element) : element.shadowRoot
    if (inner && !isChat(element)) found.push(...findAll(selector, inner))
  }
  return found
}

export const isChat = (element: Element) => element.localName === 'pagehand-chat'

/** The elements that an attribute such as `aria-labelledby` names. */
export function referredTo(element: Element, attribute: string) {
  const ids = element.getAttribute(attribute)?.split(/\s+/) ?? []
  return ids.flatMap((id) => rootOf(element).getElementById(id) ?? [])
}

/** Not by `labels`, which goes through the whole document: a long table of buttons cannot afford that. */
export function labelsOf(element: Element): HTMLLabelElement[] {
  if (!/^(input|select|textarea|button)$/.test(element.localName)) return []
  const labels = new Set<HTMLLabelElement>()
  for (let label = element.closest('label'); label; label = label.parentElement?.closest('label') ?? null)
    labels.add(label)
  if (element.id) {
    const tied = `label[for="${CSS.escape(element.id)}"]`
    for (const label of rootOf(element).querySelectorAll<HTMLLabelElement>(tied)) labels.add(label)
  }
  return [...labels].filter((label) => label.control === element)
}
