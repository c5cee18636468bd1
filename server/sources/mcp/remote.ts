import {
  type FetchLike,
  isJSONRPCRequest,
  type JSONRPCMessage,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
} from '@modelcontextprotocol/client'
import { type Auth, credentialsOf } from '../api/auth.ts'
import { longestSeconds } from './config.ts'
import { Broken, cutOff, largestMessage } from './failures.ts'

export interface Remote {
  url: string
  auth?: Auth
  headers: Record<string, string>
}

type SendOptions = Parameters<StreamableHTTPClientTransport['send']>[1]

export class HttpTransport extends StreamableHTTPClientTransport {
  constructor(remote: Remote) {
    super(new URL(remote.url), { fetch: fetcher(remote), redirectPolicy: 'same-origin' })
  }

  /** The client would wait out its time-out for an answer whose stream has ended. It ignores a second answer. */
  override send(message: JSONRPCMessage, options?: SendOptions) {
    if (!isJSONRPCRequest(message) || !message.method.startsWith('tools/')) return super.send(message, options)
    const onRequestStreamEnd = () => this.onmessage?.({ jsonrpc: '2.0', id: message.id, error: cutOff })
    // Before 2026, nothing would end the stream of a request that was cancelled.
    const requestSignal = options?.requestSignal ?? AbortSignal.timeout((longestSeconds + 1) * 1000)
    return super.send(message, { ...options, requestSignal, onRequestStreamEnd })
  }
}

/** The transport of before 2025: one event stream for all answers, and requests posted beside it. */
export class SseTransport extends SSEClientTransport {
  constructor(remote: Remote) {
    super(new URL(remote.url), { fetch: fetcher(remote), redirectPolicy: 'same-origin' })
  }

  /** Left to itself, this transport gives the status of a refusal only in words. */
  override send(message: JSONRPCMessage) {
    return super.send(message).catch((error: Error) => {
      const [, status, text] = /^Error POSTing to endpoint \(HTTP (\d+)\): (.*)/s.exec(error.message) ?? []
      throw status ? new SdkHttpError(SdkErrorCode.SendFailed, 'Refused', { status: Number(status), text }) : error
    })
  }
}

/** Adds the credentials to every request. The transports see to it that none goes to another origin. */
function fetcher({ auth, headers: own }: Remote): FetchLike {
  const credentials = auth ? credentialsOf(auth, () => undefined) : []
  return async (address, init) => {
    const url = new URL(address)
    const headers = new Headers(init?.headers)
    for (const { in: place, name, value } of credentials) {
      if (place === 'query') url.searchParams.set(name, value)
      if (place === 'header') headers.set(name, value)
      if (place === 'cookie') headers.set('cookie', `${name}=${value}`)
    }
    for (const [name, value] of Object.entries(own)) {
      if (/^cookie$/i.test(name)) headers.append(name, value)
      else headers.set(name, value)
    }
    const response = await fetch(url, { ...init, headers, redirect: 'manual' })
    const isStream = response.ok && /^text\/event-stream/i.test(response.headers.get('content-type') ?? '')
    return response.body ? new Response(response.body.pipeThrough(bounded(isStream)), response) : response
  }
}

/** Breaks off a body, or one event of a stream, that would fill the memory. */
function bounded(isStream: boolean) {
  let size = 0
  return new TransformStream<Uint8Array, Uint8Array>({
    transform(chunk, controller) {
      const bytes = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length)
      size += bytes.length
      if (size > largestMessage) throw new Broken(`The server sent a message of over ${largestMessage} bytes.`)
      if (isStream && (bytes.includes('\n\n') || bytes.includes('\r\n\r\n'))) size = 0
      controller.enqueue(chunk)
    },
  })
}
