import { focusedElement } from '../page/focus.ts'
import { adoptStyles } from '../page/styles.ts'
import type { Shell } from '../shell.ts'
import css from './panel.css?inline'

/** The iframe, and where it sits. It is laid out from the start and only hidden, so that it opens at once. */
export function createPanel({ stage, launcher, texts, options }: Shell, signal: AbortSignal) {
  const root = stage.getRootNode() as ShadowRoot
  adoptStyles(root, css, signal)

  const iframe = document.createElement('iframe')
  iframe.title = texts.frameText
  iframe.allow = 'clipboard-write'
  // The page's own policy might send its whole address, secrets included.
  iframe.referrerPolicy = 'origin'
  iframe.src = `${options.server}/widget/${encodeURIComponent(options.portal)}`
  stage.append(iframe)

  let opener: HTMLElement | undefined

  /** A phone's keyboard shrinks and scrolls only the visual viewport, which CSS cannot see. */
  function fit() {
    if (!visualViewport || !stage.classList.contains('open')) return
    const { offsetTop: top, offsetLeft: left, width, height, scale } = visualViewport
    // Following a pinch would undo the visitor's zoom.
    const box =
      scale > 1.01 ? { top: 0, left: 0, width: innerWidth, height: innerHeight } : { top, left, width, height }
    for (const [name, pixels] of Object.entries(box)) iframe.style.setProperty(`--${name}`, `${pixels}px`)
  }

  visualViewport?.addEventListener('resize', fit, { signal })
  visualViewport?.addEventListener('scroll', fit, { signal })
  signal.addEventListener('abort', () => {
    hide()
    iframe.remove()
  })

  function show(focus: boolean) {
    const focused = focusedElement()
    stage.classList.add('open')
    fit()
    if (!focus || focused === iframe) return
    opener = focused
    iframe.focus()
  }

  function hide() {
    const hadFocus = root.activeElement === iframe
    stage.classList.remove('open')
    if (hadFocus) (opener?.isConnected ? opener : launcher).focus({ preventScroll: true })
    opener = undefined
  }

  return { iframe, show, hide }
}
