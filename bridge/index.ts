/** The entry of `pagehand/bridge`. */
import type { Pagehand, PagehandOptions } from './api.ts'
import { start } from './loader/start.ts'

export type { Pagehand, PagehandEvents, PagehandOptions, ToolDefinition } from './api.ts'

/**
 * Puts the launcher on the page. Where there is no page, as in server rendering, every method does nothing.
 * Called again for the same portal and container, it returns the one that is there, or replaces it if an option differs.
 *
 * @example
 * const pagehand = createPagehand({ server: 'https://chat.example.com', portal: 'shop' })
 */
export function createPagehand(options: PagehandOptions): Pagehand {
  if (typeof document === 'undefined') return inert

  // A hot reload and React's StrictMode both run the caller twice.
  for (const [pagehand, earlier] of running) {
    if (earlier.portal !== options.portal || earlier.container !== options.container) continue
    const names = Object.keys({ ...earlier, ...options }) as (keyof PagehandOptions)[]
    if (names.every((name) => earlier[name] === options[name])) return pagehand
    pagehand.destroy()
  }

  const pagehand = start(options)
  const { destroy } = pagehand
  running.set(pagehand, { ...options })
  pagehand.destroy = () => {
    running.delete(pagehand)
    destroy()
  }
  return pagehand
}

const running = new Map<Pagehand, PagehandOptions>()

const nothing = () => {}

const inert: Pagehand = {
  registerTool: () => nothing,
  setContext: nothing,
  open: nothing,
  close: nothing,
  send: nothing,
  identify: nothing,
  reset: async () => {},
  on: () => nothing,
  destroy: nothing,
  push: nothing,
}
