/** The events of a hand at work. Libraries listen for any of them: some menus open on `pointerdown` alone. */
import { focusedElement } from '../../page/focus.ts'
import { windowOf } from '../page/tree.ts'

const spreading = { bubbles: true, cancelable: true, composed: true }

/** Returns whether the page left the click to the browser. */
export function clickOn(element: Element) {
  const view = windowOf(element)
  const { x, y, width, height } = element.getBoundingClientRect()
  const mouse = { ...spreading, view, clientX: x + width / 2, clientY: y + height / 2, detail: 1 }
  const pointer = { ...mouse, pointerId: 1, pointerType: 'mouse', isPrimary: true }
  element.dispatchEvent(new view.PointerEvent('pointermove', pointer))
  element.dispatchEvent(new view.PointerEvent('pointerdown', { ...pointer, buttons: 1, pressure: 0.5 }))
  element.dispatchEvent(new view.MouseEvent('mousedown', { ...mouse, buttons: 1 }))
  element.dispatchEvent(new view.PointerEvent('pointerup', pointer))
  element.dispatchEvent(new view.MouseEvent('mouseup', mouse))
  return element.dispatchEvent(new view.PointerEvent('click', pointer))
}

const keyCodes = { Enter: 13, Escape: 27, ArrowDown: 40 }

/** Returns whether the page left the key to the browser. */
export function strike(element: Element, key: keyof typeof keyCodes) {
  const { KeyboardEvent } = windowOf(element)
  const init = { ...spreading, key, code: key, keyCode: keyCodes[key] }
  const isUnhandled = element.dispatchEvent(new KeyboardEvent('keydown', init))
  element.dispatchEvent(new KeyboardEvent('keyup', init))
  return isUnhandled
}

/** The focus itself stays where it is: the visitor may be typing in the chat. */
export function pretendFocus(element: Element, direction: 'in' | 'out') {
  const { FocusEvent } = windowOf(element)
  element.dispatchEvent(new FocusEvent(direction === 'in' ? 'focus' : 'blur', { composed: true }))
  element.dispatchEvent(new FocusEvent(`focus${direction}`, { bubbles: true, composed: true }))
}

export function typeInto(box: HTMLInputElement | HTMLTextAreaElement, text: string) {
  const view = windowOf(box)
  // React wraps `value` on the element, and ignores an event about a value that it saw being set.
  const { prototype } = box.localName === 'input' ? view.HTMLInputElement : view.HTMLTextAreaElement
  Reflect.set(prototype, 'value', text, box)
  box.dispatchEvent(
    new view.InputEvent('input', { bubbles: true, composed: true, inputType: 'insertText', data: text }),
  )
}

export function announce(element: Element, type: 'input' | 'change') {
  element.dispatchEvent(new (windowOf(element).Event)(type, { bubbles: true, composed: type === 'input' }))
}

/** For the few controls that work only with the focus. Returns a function that gives it back. */
export function borrowFocus(element: HTMLElement) {
  const owner = focusedElement()
  element.focus({ preventScroll: true })
  return () => {
    element.blur()
    owner?.focus({ preventScroll: true })
  }
}
