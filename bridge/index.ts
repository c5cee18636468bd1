/** The entry of `pagehand/bridge`. */
import type { Pagehand, PagehandOptions } from './api.ts'
import { start } from './loader/start.ts'

export type { Pagehand, PagehandEvents, PagehandOptions, ToolDefinition } from './api.ts'

/**
 * Puts the launcher on the page. Where there is no page, as in server rendering, every method does nothing.
 *
 * @example
 * const pagehand = createPagehand({ server: 'https://chat.example.com', portal: 'shop' })
 */
export function createPagehand(options: PagehandOptions): Pagehand {
  return typeof document === 'undefined' ? inert : start(options)
}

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
