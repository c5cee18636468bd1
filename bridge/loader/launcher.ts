import type { PagehandOptions, Texts } from '../api.ts'
import css from './launcher.css?inline'

const noticeMs = 8_000

/** Built without markup or style attributes, which Trusted Types and a strict CSP forbid. */
export function createLauncher(options: PagehandOptions, texts: Texts, signal: AbortSignal) {
  const { color = '#2f55d4', offsetX = 20, offsetY = 20, zIndex = 2147483000, container } = options
  const host = document.createElement('pagehand-chat')
  const root = host.attachShadow({ mode: 'open' })
  const sheet = new CSSStyleSheet()
  sheet.replaceSync(css)
  root.adoptedStyleSheets = [sheet]

  const stage = root.appendChild(document.createElement('div'))
  stage.className = `stage ${container ? 'inline' : (options.position ?? '')}`
  stage.style.cssText = `--color:${color};--x:${offsetX};--y:${offsetY};--z:${zIndex}`

  const button = stage.appendChild(document.createElement('button'))
  button.ariaLabel = texts.openText
  button.hidden = !!container || options.launcher === 'none'

  // Beside the button, whose name would otherwise have to repeat it.
  const badge = stage.appendChild(document.createElement('span'))
  badge.ariaHidden = 'true'
  const notice = stage.appendChild(document.createElement('p'))
  notice.role = 'alert'

  keepOnPage(host, container, signal)

  return {
    stage,
    button,
    showUnread(count: number) {
      button.ariaLabel = texts.openText
      badge.textContent = count ? `${count}` : ''
      button.ariaDescription = count ? texts.unreadText.replace('{count}', `${count}`) : null
    },
    showUnavailable() {
      notice.textContent = texts.unavailableText
      if (!container) setTimeout(() => notice.replaceChildren(), noticeMs)
    },
  }
}

/** A floating chat sits after the body: routers replace the body, and a frame that is moved reloads. */
function keepOnPage(host: Element, container: PagehandOptions['container'], signal: AbortSignal) {
  const attach = () => {
    if (host.isConnected) return
    const parent = typeof container === 'string' ? document.querySelector(container) : container
    const home = container ? parent : document.body?.parentNode
    if (home !== host.parentNode) home?.append(host)
  }
  const observer = new MutationObserver(attach)
  observer.observe(document.documentElement, { childList: true, subtree: !!container })
  attach()
  signal.addEventListener('abort', () => {
    observer.disconnect()
    host.remove()
  })
}
