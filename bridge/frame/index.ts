/** The entry of bridge/frame.js: all of the bridge that can wait until the visitor shows interest. */
import type { FrameModule } from '../shell.ts'
import { answerHello, type Widget } from './handshake.ts'
import { createOutbox } from './outbox.ts'
import { createPanel } from './panel.ts'
import { serve } from './serve.ts'
import { watchSilence } from './watchdog.ts'

/** A route registers its tools one by one, and the widget hears of them together. */
const batchMs = 20

export const mount: FrameModule['mount'] = (shell, lifetime) => {
  const mounted = new AbortController()
  const { signal } = mounted
  lifetime.addEventListener('abort', () => mounted.abort(), { signal })

  const changes = new EventTarget()
  const outbox = createOutbox(signal)
  const panel = createPanel(shell, signal)
  const { api, changed, forget } = serve(shell, changes, signal)
  const heard = watchSilence(panel.iframe, shell.options, fail, signal)
  answerHello(panel.iframe, api, linked, signal)

  function linked(widget: Widget) {
    heard()
    outbox.link(widget)
  }

  function fail(problem: string) {
    mounted.abort()
    shell.fail(new Error(`Pagehand: ${problem}`))
  }

  async function reset(widget: Widget) {
    await forget()
    await widget.reset()
    shell.local.set('reset')
  }

  // A reset that an earlier page began is finished before anything is shown.
  if (shell.local.get('reset')) void outbox.post(reset)

  let batching = false
  changes.addEventListener('change', () => {
    if (batching) return
    batching = true
    setTimeout(outbox.post, batchMs, (widget: Widget) => {
      batching = false
      void widget.pageChanged()
    })
  })
  // Back from the back/forward cache: as far as the server knows, the tab is elsewhere.
  addEventListener('pageshow', (event) => event.persisted && changed(), { signal })

  return {
    setOpen(open, focus) {
      if (!open) panel.hide()
      void outbox.post((widget) => {
        if (open !== shell.open) return
        if (open) panel.show(focus)
        void widget.setOpen(open, open && focus)
      })
    },
    send: (text) => void outbox.post((widget) => void widget.send(text)),
    pageChanged: changed,
    identityChanged: () => outbox.post((widget) => widget.identityChanged()),
    reset: () => outbox.post(reset),
  }
}
