import { signal } from '@preact/signals'
import { type ErrorBody, type ErrorCode, identityHeader } from '../../protocol/http.ts'
import { backoff, pause } from './backoff.ts'
import type { Identity } from './identity.ts'

export type Refused = ErrorBody['error']
export type Answer<T> = { value: T; refused?: undefined } | { value?: undefined; refused: Refused }
export type Api = ReturnType<typeof createApi>

/** A request with a body is a POST, and one with none a GET. */
type Body = object | 'DELETE'

const timeoutMs = 20_000
const limitCodes = ['too-many', 'daily-limit'] as const

interface Caller {
  portal: string
  token: string
  identity: Identity
  /** The site's token no longer stands for this visitor. `problem` is what the server had against it. */
  onSignedOut(problem?: string): void
}

/** The server's routes for one visitor, until `ended` aborts. */
export function createApi({ portal, token, identity, onSignedOut }: Caller, ended: AbortSignal) {
  /** What requests are waiting for, if anything: the network, or the end of a limit. */
  const obstacle = signal<'offline' | ErrorCode>()
  const { subject } = identity
  const base = `/api/portals/${encodeURIComponent(portal)}`
  const headers = () => ({ authorization: `Bearer ${token}`, ...(identity.jwt && { [identityHeader]: identity.jwt }) })

  async function open(path: string, signal: AbortSignal, body?: Body, mayRenew = true): Promise<Response> {
    if (identity.subject !== subject) return signOut()
    const { jwt } = identity
    const json = typeof body === 'object' ? JSON.stringify(body) : undefined
    const response = await fetch(base + path, {
      method: json ? 'POST' : body ? 'DELETE' : 'GET',
      headers: { ...headers(), ...(json && { 'content-type': 'application/json' }) },
      body: json,
      cache: 'no-store',
      signal,
    })
    if (response.status !== 401 || !jwt) return response
    if (!mayRenew) return signOut((await refusalOf(response)).message)
    await identity.renew()
    return open(path, signal, body, false)
  }

  /** What was asked for one visitor is never sent as another. */
  function signOut(problem?: string): never {
    if (!ended.aborted) onSignedOut(problem)
    throw new Error('The visitor has changed')
  }

  async function attempt<T>(path: string, body?: Body): Promise<Answer<T> | undefined> {
    try {
      const response = await open(path, AbortSignal.any([ended, AbortSignal.timeout(timeoutMs)]), body)
      if (response.ok) return { value: await response.json() }
      if (response.status < 500 && response.status !== 408) return { refused: await refusalOf(response) }
    } catch {
      // A network fault, like a 5xx, is no answer.
    }
  }

  /**
   * Asks until the server answers, or refuses in a way that `waitOut` does not expect to pass.
   * After the end it never settles, so that nothing is done for a visitor who has been forgotten.
   */
  async function request<T>(path: string, body?: Body, waitOut?: (refused: Refused) => boolean): Promise<Answer<T>> {
    for (let failures = 0; !ended.aborted; failures++) {
      const answer = await attempt<T>(path, body)
      const isFinal = answer !== undefined && !(answer.refused && waitOut?.(answer.refused))
      const limit = limitCodes.find((code) => code === answer?.refused?.code)
      obstacle.value = isFinal ? undefined : (limit ?? 'offline')
      if (isFinal && !ended.aborted) return answer
      await pause(backoff(failures), ended)
    }
    return new Promise(() => {})
  }

  return { obstacle, ended, base, headers, open, request }
}

/** A proxy in front of the server refuses in words of its own. */
async function refusalOf(response: Response): Promise<Refused> {
  const { status } = response
  const body: Partial<ErrorBody> | undefined = await response.json().catch(() => undefined)
  if (body?.error?.code) return body.error
  return { code: status === 429 ? 'too-many' : status === 413 ? 'too-large' : 'bad-request', message: `HTTP ${status}` }
}
