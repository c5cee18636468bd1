/** An action may do only what the visitor's own hand could. */
import type { Target } from '../../../protocol/actions.ts'
import { hasValue, isDisabled, isToggle } from '../page/roles.ts'
import { boxOf, elementAt, faceOf, isDrawn } from '../page/sight.ts'
import { closest, holds, labelsOf, lineage } from '../page/tree.ts'
import { mention } from './refs.ts'

/** As shares of a box's width and height. */
const probes = [
  [0.5, 0.5],
  [0.1, 0.25],
  [0.9, 0.75],
] as const

export function needVisible(control: Element, target: Target) {
  if (!isDrawn(faceOf(control))) throw new Error(`${mention(target)} is not visible now.`)
}

/** Scrolls to the control if that is needed to tell. */
export function needReachable(control: Element, target: Target) {
  needVisible(control, target)
  if (isDisabled(control) || closest(control, '[inert]')) throw new Error(`${mention(target)} is disabled.`)
  if (isExposed(control)) return
  scrollTo(control)
  if (!isExposed(control))
    throw new Error(`${mention(target)} is covered by something else, such as a dialog or a banner.`)
}

export const scrollTo = (control: Element) =>
  faceOf(control).scrollIntoView({ block: 'center', inline: 'nearest', behavior: 'instant' })

export function isExposed(control: Element) {
  const { x, y, width, height } = boxOf(faceOf(control))
  return probes.some(([across, down]) => {
    const hit = elementAt(x + width * across, y + height * down)
    return hit && partsOf(control).some((part) => holds(part, hit))
  })
}

/** A field may lie under its own label, placeholder or painted box, in a wrapper not much taller than itself. */
function partsOf(control: Element) {
  if (!hasValue(control) && !isToggle(control)) return [control]
  const tallest = control.getBoundingClientRect().height + 40
  const wrappers = lineage(control)
    .slice(1, 4)
    .filter((outer) => outer.getBoundingClientRect().height <= tallest && !outer.matches('body, html'))
  return [control, ...labelsOf(control), ...wrappers]
}
