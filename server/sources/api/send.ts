import { ToolError } from '../../tools/tool.ts'
import type { Auth } from './config.ts'
import type { ApiRequest } from './request.ts'

interface Terms {
  auth: Auth
  timeoutSeconds: number
  isRead: boolean
  signal: AbortSignal
}

const largestBody = 2_000_000
const neverConnected = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN']

/** Sends a request with its credential, and gives the body of a success with that credential taken out. */
export async function send({ url, ...request }: ApiRequest, { auth, timeoutSeconds, isRead, signal }: Terms) {
  const secrets = authorize(url, request.headers, auth)
  const timeout = AbortSignal.timeout(timeoutSeconds * 1000)
  let response: Response
  let body: string
  try {
    response = await fetch(url, { ...request, redirect: 'manual', signal: AbortSignal.any([signal, timeout]) })
    body = await read(response)
  } catch (error) {
    const code = ((error as Error).cause as NodeJS.ErrnoException | undefined)?.code ?? ''
    const state = isRead || neverConnected.includes(code) ? 'failed' : 'unknown'
    throw new ToolError('', { state, cause: timeout.aborted ? 'timed-out' : 'unreachable' })
  }
  const clean = secrets.filter(Boolean).reduce((text, secret) => text.replaceAll(secret, '[redacted]'), body)
  if (!response.ok) throw new ToolError(`The API answered ${response.status}. ${clean}`)
  return clean
}

function authorize(url: URL, headers: Headers, auth: Auth): string[] {
  switch (auth.type) {
    case 'none':
      return []
    case 'bearer':
      headers.set('authorization', `Bearer ${auth.token}`)
      return [auth.token]
    case 'header':
      headers.set(auth.name, auth.key)
      return [auth.key]
    case 'query':
      url.searchParams.set(auth.name, auth.key)
      return [auth.key, encodeURIComponent(auth.key)]
    case 'basic': {
      const pair = Buffer.from(`${auth.username}:${auth.password}`).toString('base64')
      headers.set('authorization', `Basic ${pair}`)
      return [pair, auth.password]
    }
  }
}

async function read(response: Response) {
  let text = ''
  for await (const piece of response.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    text += piece
    if (text.length > largestBody) break
  }
  return text
}
