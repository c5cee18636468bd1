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

export function childrenOf(element: Element): Node[] {
  if (is(element, 'iframe')) return element.contentDocument?.body ? [element.contentDocument.body] : []
  const slotted = is(element, 'slot') ? element.assignedNodes() : []
  if (slotted.length > 0) return slotted
  const children: Node[] = []
  // Several times faster than iterating `childNodes`.
  for (let child = (element.shadowRoot ?? element).firstChild; child; child = child.nextSibling) children.push(child)
  return children
}

export function parentOf(node: Node): HTMLElement | undefined {
  const parent = (node as Element).assignedSlot ?? node.parentNode
  if (!parent) return undefined
  if (isElement(parent)) return parent
  // The page itself may be framed, and what lies around it is not its own.
  if (parent === document) return undefined
  return ((parent as ShadowRoot).host ?? (parent as Document).defaultView?.frameElement ?? undefined) as HTMLElement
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
    const inner = is(element, 'iframe') ? element.contentDocument : element.shadowRoot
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

export function labelsOf(element: Element): HTMLLabelElement[] {
  // `labels` searches the whole document, which a long table of buttons cannot afford.
  if (!/^(input|select|textarea|button)$/.test(element.localName)) return []
  const around = element.closest('label')
  const named = element.id ? rootOf(element).querySelectorAll(`label[for="${CSS.escape(element.id)}"]`) : []
  return [...new Set([around, ...named] as (HTMLLabelElement | null)[])].filter(
    (label): label is HTMLLabelElement => label?.control === element,
  )
}
