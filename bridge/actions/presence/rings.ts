import { boxOf, faceOf } from '../page/sight.ts'
import { holds } from '../page/tree.ts'

/** Draws a ring round each control and follows it, without touching the control. Returns how to stop. */
export function drawRings(overlay: HTMLElement, controls: Element[], chat: () => Element | null) {
  const rings = controls.map((control) => {
    const ring = overlay.appendChild(document.createElement('div'))
    ring.className = 'ring'
    return { ring, face: faceOf(control) }
  })
  let frame = 0

  function follow() {
    const panel = chat()?.getBoundingClientRect()
    for (const { ring, face } of rings) {
      const { x, y, width, height } = boxOf(face)
      ring.hidden = width === 0 || !holds(document.documentElement, face)
      ring.style.cssText = `left:${x}px;top:${y}px;width:${width}px;height:${height}px`
      // The overlay lies above everything, and a ring must not be drawn across the card.
      if (panel) ring.style.clipPath = around(panel, x - 4, y - 4)
    }
    frame = requestAnimationFrame(follow)
  }

  if (rings.length > 0) follow()
  return () => {
    cancelAnimationFrame(frame)
    for (const { ring } of rings) ring.remove()
  }
}

/** Everything but `box`, for an element whose corner is at `x` and `y`. */
const around = (box: DOMRect, x: number, y: number) =>
  `path(evenodd, "M-9999 -9999H9999V9999H-9999Z M${box.x - x} ${box.y - y}h${box.width}v${box.height}h${-box.width}Z")`
