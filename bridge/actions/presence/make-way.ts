import { boxOf } from '../page/sight.ts'

/** In pixels: room for the ring round a control. */
const margin = 12
/** The least of a phone's screen in which a card can still be read. */
const leastShare = 0.4

/** Scrolls a control out from under the chat. Where it will not move, the chat does. */
export function makeWay(control: Element, stage: HTMLElement, chat: Element | null) {
  if (!chat || !covers(chat, control)) return
  stepBack(stage)
  const panel = chat.getBoundingClientRect()
  const isSheet = panel.width >= innerWidth - 20
  if (isSheet) scrollBy({ top: boxOf(control).top - panel.top / 2, behavior: 'instant' })
  if (!covers(chat, control)) return

  const { top, bottom } = boxOf(control)
  const [above, below] = [top - margin, innerHeight - bottom - margin]
  stage.classList.toggle('aside', !isSheet || above > below)
  stage.style.setProperty('--share', `${Math.max(leastShare, Math.max(above, below) / innerHeight)}`)
}

export function stepBack(stage: HTMLElement) {
  stage.classList.remove('aside')
  stage.style.removeProperty('--share')
}

/** A wide control is clear enough while its middle shows. */
function covers(chat: Element, control: Element) {
  const panel = chat.getBoundingClientRect()
  const { x, width, top, bottom } = boxOf(control)
  const middle = x + width / 2
  return middle > panel.left && middle < panel.right && bottom > panel.top && top < panel.bottom
}
