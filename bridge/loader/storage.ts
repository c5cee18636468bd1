import type { Shell, Store } from '../shell.ts'

export function openStore(kind: 'localStorage' | 'sessionStorage', prefix: string): Store {
  return {
    get(key) {
      try {
        // A page's first exception costs it over a millisecond, so a missing key must not throw one.
        const stored = window[kind][prefix + key]
        return stored && JSON.parse(stored)
      } catch {
        // Blocked.
      }
    },
    set(key, value) {
      try {
        if (value) window[kind].setItem(prefix + key, JSON.stringify(value))
        else window[kind].removeItem(prefix + key)
      } catch {
        // Blocked or full: the chat works, but the next page starts afresh.
      }
    },
  }
}

/**
 * Duplicating a tab copies its sessionStorage, so the tab's id is there only between pages.
 * The frame makes the id: nothing is stored for a visitor who has shown no interest.
 */
export function holdTab(session: Store, signal: AbortSignal) {
  const tab: Shell['tab'] = {}
  const take = () => {
    tab.id = session.get('tab') ?? tab.id
    session.set('tab')
  }
  const putBack = () => session.set('tab', tab.id)

  take()
  addEventListener('pageshow', take, { signal })
  addEventListener('pagehide', putBack, { signal })
  signal.addEventListener('abort', putBack)
  return tab
}
