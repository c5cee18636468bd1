import { deferred } from '../page/deferred.ts'
import type { Widget } from './handshake.ts'

/**
 * Holds what the site asks of the widget until there is one, and keeps it in order,
 * so that no message is sent as a visitor who is being forgotten.
 */
export function createOutbox(signal: AbortSignal) {
  let widget: Widget | undefined
  /** Resolves when a widget comes or the frame goes. A call to the widget before it will never be answered. */
  let change = deferred()
  let queue: Promise<unknown> = change.promise

  signal.addEventListener('abort', () => {
    widget = undefined
    change.resolve()
  })

  return {
    link(next: Widget) {
      widget = next
      change.resolve()
      change = deferred()
    },
    async post(task: (widget: Widget) => unknown) {
      queue = queue
        .then(() => widget && Promise.race([task(widget), change.promise]))
        .catch((error) => console.error('Pagehand:', error))
      await queue
    },
  }
}
