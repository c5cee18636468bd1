import type { PagehandOptions } from '../api.ts'

/** In milliseconds. */
const patience = { load: 20_000, hello: 500, slowHello: 4_000 }

/**
 * A browser does not tell a page why a frame was refused, so when the frame stays silent this asks the server.
 * Returns the function to call when the widget has spoken.
 */
export function watchSilence(
  iframe: HTMLIFrameElement,
  options: PagehandOptions,
  fail: (problem: string) => void,
  signal: AbortSignal,
) {
  let loads = 0
  let links = 0
  let timer = setTimeout(investigate, patience.load)
  // A frame that reloads has to speak again.
  const isSilent = () => iframe.isConnected && links < Math.max(loads, 1)

  function after(ms: number, next: () => void) {
    clearTimeout(timer)
    if (!signal.aborted) timer = setTimeout(next, ms)
  }

  async function investigate() {
    if (!isSilent()) return
    // This fails where the server is down, or connect-src does not allow it.
    const problem = await import('./diagnosis.ts').then(({ askServer }) => askServer(options)).catch(() => undefined)
    after(problem ? 0 : patience.slowHello, () => {
      if (isSilent()) fail(problem ?? `${iframe.src} did not answer. Is the server up, and does frame-src allow it?`)
    })
  }

  iframe.addEventListener('load', () => {
    loads++
    after(patience.hello, investigate)
  })
  // Firefox fires no `load` for a frame that the page's own policy blocks.
  addEventListener(
    'securitypolicyviolation',
    ({ blockedURI, disposition }) => {
      if (disposition === 'enforce' && blockedURI.startsWith(new URL(iframe.src).origin) && !loads)
        after(0, investigate)
    },
    { signal },
  )
  signal.addEventListener('abort', () => clearTimeout(timer))
  return () => {
    links++
  }
}
