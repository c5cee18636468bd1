import { ToolError } from '../../tools/tool.ts'
import { type Content, readContent } from './content.ts'
import { exchange } from './exchange.ts'
import type { ApiRequest } from './request.ts'

export interface Terms {
  /** Only a read may be sent again, and only a read is known to have changed nothing when no answer comes. */
  isRead: boolean
  timeoutSeconds: number
  mostBytes: number
  signal: AbortSignal
}

export interface Answer extends Content {
  status: number
}

const mostRedirects = 5

/** Sends a request, and follows redirects within its origin: no answer can send it, or its credentials, elsewhere. */
export async function send(
  request: ApiRequest,
  { isRead, timeoutSeconds, mostBytes, ...terms }: Terms,
): Promise<Answer> {
  const timeout = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000))
  const signal = AbortSignal.any([terms.signal, timeout])

  let mayHaveChanged = false
  const onConnect = () => {
    mayHaveChanged = true
  }

  async function ask(request: ApiRequest, isRead: boolean, redirects: number): Promise<Answer> {
    const response = await exchange(request, { signal, alone: !isRead, onConnect })
    const status = response.statusCode as number
    const location = [301, 302, 303, 307, 308].includes(status) && response.headers.location
    if (!location) return { status, ...(await readContent(response, mostBytes)) }
    response.destroy()

    const follow = async () => {
      if (redirects === mostRedirects) throw new ToolError('The API redirects without end.')
      return ask(redirected(request, status, location), true, redirects + 1)
    }
    if (isRead) return follow()
    // "See other" says that the change is made, whatever becomes of the look at its result.
    if (status === 303) {
      const result = await follow().catch(() => undefined)
      return result && result.status < 300 ? result : { status: 204, text: '', mediaType: '', size: 0, cut: false }
    }
    // A 302 is what a server says after a change, and also in place of one, as on the way to a sign-in page.
    const state = status === 302 ? 'unknown' : 'failed'
    throw new ToolError(`The API answered ${status}, a redirect. A change is never sent a second time.`, { state })
  }

  try {
    return await ask(request, isRead, 0)
  } catch (error) {
    if (error instanceof ToolError) throw error
    // Only its code is passed on: its message may hold the address, and that a key.
    const { code = '' } = error as NodeJS.ErrnoException
    const state = mayHaveChanged ? 'unknown' : 'failed'
    if (timeout.aborted) throw new ToolError(`The limit is ${timeoutSeconds} s.`, { state, cause: 'timed-out' })
    throw new ToolError(`The connection failed${code && ` (${code})`}.`, { state, cause: 'unreachable' })
  }
}

function redirected(request: ApiRequest, status: number, location: string): ApiRequest {
  const url = URL.parse(location, request.url)
  if (url?.origin !== request.url.origin) {
    throw new ToolError(
      `The API redirects to another origin (${url?.origin ?? 'not a valid one'}), which is not followed.`,
    )
  }
  for (const { name, value } of request.keys ?? []) if (!url.searchParams.has(name)) url.searchParams.set(name, value)
  if (status !== 303 && status !== 302) return { ...request, url }
  const headers = new Headers(request.headers)
  headers.delete('content-type')
  return { ...request, url, headers, method: 'GET', body: undefined }
}
