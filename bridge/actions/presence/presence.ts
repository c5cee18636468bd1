/** What the visitor sees of the agent in the page, and how the chat keeps out of its way. */
import type { Acting } from '../../../protocol/link.ts'
import { adoptStyles } from '../../page/styles.ts'
import type { Shell } from '../../shell.ts'
import { faceOf } from '../page/sight.ts'
import { createLift } from './lift.ts'
import { makeWay, stepBack } from './make-way.ts'
import css from './presence.css?inline'
import { drawRings } from './rings.ts'

/** How long a highlight stays when no card holds it. */
const highlightMs = 8_000

export function createPresence(shell: Shell, signal: AbortSignal) {
  const { stage, pagehand } = shell
  adoptStyles(stage.getRootNode() as ShadowRoot, css, signal)

  const overlay = stage.appendChild(document.createElement('div'))
  overlay.className = 'overlay'
  overlay.popover = 'manual'
  const banner = overlay.appendChild(document.createElement('div'))
  banner.className = 'banner'
  banner.role = 'status'
  const stop = document.createElement('button')

  const lift = createLift(shell)
  const chat = () => (shell.open ? stage.querySelector('iframe') : null)
  let acting = false
  let working = 0
  let erase: (() => void) | undefined
  let answer: (stopped: boolean) => void = () => {}

  function render() {
    const isPresent = (acting || !!erase) && !signal.aborted
    overlay.classList.toggle('acting', acting)
    stage.classList.toggle('docked', isPresent)
    if (!isPresent) stepBack(stage)
    if (acting && !working) lift.raiseIfNeeded()
    else lift.lower()
    // Shown anew, to lie above any dialog that has opened since.
    if (overlay.matches(':popover-open')) overlay.hidePopover()
    if (isPresent && overlay.isConnected) overlay.showPopover()
  }

  /** Takes the place of any other highlight. Returns how to end it. */
  function highlight(controls: Element[] = []) {
    if (!controls[0]) return () => {}
    erase?.()
    const own = drawRings(overlay, controls, chat)
    erase = own
    render()
    makeWay(faceOf(controls[0]), stage, chat())
    return () => {
      if (erase !== own) return
      own()
      erase = undefined
      render()
    }
  }

  stop.addEventListener('click', () => answer(true))
  const stopListening = pagehand.on('close', lift.lower)
  signal.addEventListener('abort', () => {
    acting = false
    erase?.()
    render()
    stopListening()
    overlay.remove()
  })

  return {
    highlight,
    pointAt: (control: Element) => void setTimeout(highlight([control]), highlightMs),

    /** Resolves to true if the visitor presses Stop before the next call of this. */
    attend(texts?: Acting['texts']) {
      answer(false)
      if (texts && !acting) {
        stop.textContent = texts.stop
        banner.replaceChildren(texts.acting, stop)
      }
      acting = !!texts
      render()
      return new Promise<boolean>((resolve) => {
        answer = resolve
      })
    },

    /** A raised chat makes the page inert, so it is lowered for as long as `work` needs the page. */
    async withPage<Value>(work: () => Value | Promise<Value>) {
      working++
      lift.lower()
      try {
        return await work()
      } finally {
        working--
        render()
      }
    },
  }
}
