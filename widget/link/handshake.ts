import { expose, type Remote, wrap } from 'comlink'
import { type BridgeApi, guard, hello, port, type WidgetApi } from '../../protocol/link.ts'

export type Bridge = Remote<BridgeApi>

/** Meets the bridge as protocol/link.ts describes. In any other parent, it never resolves. */
export function connect(origins: string[], api: WidgetApi) {
  return new Promise<{ bridge: Bridge }>((resolve) => {
    addEventListener('message', function onPort({ source, origin, data, ports: [channel] }) {
      if (source !== parent || !origins.includes(origin) || data !== port || !channel) return
      removeEventListener('message', onPort)
      guard(channel, api)
      expose(api, channel)
      // In a box, because a promise would take comlink's proxy for a thenable.
      resolve({ bridge: wrap<BridgeApi>(channel) })
    })
    // It says nothing secret, and the parent's origin is not known yet.
    parent.postMessage(hello, '*')
  })
}
