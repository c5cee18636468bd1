import { type IncomingMessage, request as plain } from 'node:http'
import { request as secure } from 'node:https'
import type { ApiRequest } from './request.ts'

interface Terms {
  signal: AbortSignal
  /** On a connection of its own: one that has been idle may be closing, which would leave a change in doubt. */
  alone: boolean
  /** For one that is alone: from here on, the API may have received the request. */
  onConnect(): void
}

/** One request and its response. Not `fetch`, which sends a request again by itself when it is answered 421. */
export async function exchange({ url, method, body, ...request }: ApiRequest, { signal, alone, onConnect }: Terms) {
  const encoded = new Response(body, { headers: request.headers })
  const bytes = await encoded.bytes()
  if (body !== undefined) encoded.headers.set('content-length', String(bytes.length))
  const headers = { 'user-agent': 'Pagehand', 'accept-encoding': 'gzip', ...Object.fromEntries(encoded.headers) }
  const [start, connected] = url.protocol === 'https:' ? [secure, 'secureConnect'] : [plain, 'connect']

  return new Promise<IncomingMessage>((resolve, reject) => {
    start(url, { method, headers, signal, agent: alone ? false : undefined }, resolve)
      .on('socket', (socket) => alone && socket.once(connected, onConnect))
      .on('error', reject)
      .on('close', () => reject(new Error('Closed without a response')))
      .end(bytes)
  })
}
