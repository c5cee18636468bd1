import { expose, type Remote, wrap } from 'comlink'
import { type BridgeApi, guard, hello, port, type WidgetApi } from '../../protocol/link.ts'

export type Widget = Remote<WidgetApi>

/** Comlink awaits what a method returns, so any of them may be asynchronous. */
export type Served = {
  [Name in keyof BridgeApi]: (
    ...args: Parameters<BridgeApi[Name]>
  ) => ReturnType<BridgeApi[Name]> | Promise<ReturnType<BridgeApi[Name]>>
}

/**
 * Answers each hello from `iframe` with a port of its own: a frame says hello again whenever it reloads.
 * A widget counts as `linked` once it asks for its host, which shows that it has accepted the port.
 */
export function answerHello(
  iframe: HTMLIFrameElement,
  api: Served,
  linked: (widget: Widget) => void,
  signal: AbortSignal,
) {
  const { origin } = new URL(iframe.src)
  let current: MessagePort | undefined

  function answer(event: MessageEvent) {
    const frame = iframe.contentWindow
    if (!frame || event.source !== frame || event.origin !== origin || event.data !== hello) return

    const { port1, port2 } = new MessageChannel()
    current?.close()
    current = port1
    guard(port1, api)
    const widget = wrap<WidgetApi>(port1)
    const host = () => {
      linked(widget)
      return api.host()
    }
    expose({ ...api, host }, port1)
    frame.postMessage(port, origin, [port2])
  }

  addEventListener('message', answer, { signal })
  signal.addEventListener('abort', () => current?.close())
}
