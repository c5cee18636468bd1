import { ProtocolError, SdkError, SdkErrorCode, SdkHttpError, SseError } from '@modelcontextprotocol/client'
import { clip } from '../../chats/clip.ts'
import { ToolError } from '../../tools/tool.ts'

export type Redact = (text: string) => string

/** In bytes. */
export const largestMessage = 10_000_000

/** A failure in our own words. A command's last output is for the owner alone. */
export class Broken extends Error {
  readonly output: string

  constructor(message: string, output = '') {
    super(message)
    this.output = output
  }
}

/** The request certainly did not run. */
export class Unsent extends Error {
  constructor(cause: unknown) {
    super('Not sent', { cause })
  }
}

/** Stands in for an answer that will never come. Its code is outside those that JSON-RPC and MCP use. */
export const cutOff = { code: -1_000_001, message: 'The answer was cut off.' }

const neverConnected = ['ECONNREFUSED', 'ENOTFOUND', 'EAI_AGAIN', 'EHOSTUNREACH', 'UND_ERR_CONNECT_TIMEOUT']

export const statusOf = (error: unknown) =>
  error instanceof SdkHttpError ? error.status : error instanceof SseError ? error.code : undefined

/** The specification says 404 for a session that the server does not know. Many servers say 400. */
export const isSessionUnknown = (error: unknown) =>
  statusOf(error) === 404 || (statusOf(error) === 400 && /session|not initialized/i.test(bodyOf(error)))

/** How a call ends that brought no result. A change that may have started is unknown. */
export function callFailure(error: unknown, isRead: boolean, redact: Redact) {
  const doubtful = isRead ? 'failed' : 'unknown'
  const status = statusOf(error)
  if (error instanceof Unsent && statusOf(error.cause)) return new ToolError(explain(error.cause, redact))
  if (error instanceof Unsent || neverConnected.includes(codeOf(error) ?? '')) {
    return new ToolError('', { state: 'failed', cause: 'unreachable' })
  }
  // The second is how a proxy in front of the server says that it gave up waiting.
  if (isTimeout(error) || (error instanceof ProtocolError && error.code === -32_001))
    return new ToolError('', { state: doubtful, cause: 'timed-out' })
  if (error instanceof ProtocolError && error.code !== cutOff.code) return new ToolError(redact(error.message))
  // A gateway answers 502 or 504 while the server behind it carries on.
  if (status) return new ToolError(explain(error, redact), { state: status < 500 ? 'failed' : doubtful })
  if (isUnreadable(error) || error instanceof Broken) return new ToolError(explain(error, redact), { state: doubtful })
  return new ToolError('', { state: doubtful, cause: 'unreachable' })
}

/** Why a server cannot be used, for its owner. */
export function diagnose(error: unknown, redact: Redact): string {
  if (error instanceof Unsent) return diagnose(error.cause, redact)
  const status = statusOf(error) ?? 0
  const output = error instanceof Broken && oneLine(redact(error.output).replace(stackFrame, '')).slice(-500)
  return [
    explain(error, redact),
    output && `Its last output: ${output}`,
    status >= 300 && status < 400 && 'A redirect to another origin is not followed: put the final address in "url".',
    (status === 401 || status === 403) && 'Check "auth" and "headers".',
  ]
    .filter(Boolean)
    .join(' ')
}

function explain(error: unknown, redact: Redact) {
  const quote = (text: string) => clip(oneLine(redact(text)), 300)
  const status = statusOf(error)
  const code = codeOf(error)
  if (isTimeout(error)) return 'No answer came in time.'
  // A parser's message quotes a few characters, which could be part of a credential.
  if (isUnreadable(error)) return 'The server answered with something other than MCP.'
  if (status) return `The server answered ${status}. ${quote(bodyOf(error))}`.trim()
  if (code) return `The connection failed (${code}).`
  return quote(error instanceof Error ? error.message : 'The connection was closed.')
}

/** These would push out the line that says what is wrong. */
const stackFrame = /^[ \t]+at .*/gm

const oneLine = (text: string) => text.replace(/\s+/g, ' ').trim()

const bodyOf = (error: unknown) => (error instanceof SdkHttpError ? String(error.data.text ?? '') : '')

const causes = (error: unknown): Error[] => (error instanceof Error ? [error, ...causes(error.cause)] : [])

/** The code of the socket's error, under those that wrap it. */
const codeOf = (error: unknown) =>
  causes(error)
    .map((cause: NodeJS.ErrnoException) => (cause instanceof SdkError ? undefined : cause.code))
    .find((code) => typeof code === 'string')

const isTimeout = (error: unknown) =>
  error instanceof SdkError ? error.code === SdkErrorCode.RequestTimeout : causes(error)[0]?.name === 'TimeoutError'

const unreadable: unknown[] = [SdkErrorCode.InvalidResult, SdkErrorCode.ClientHttpUnexpectedContent]
const isUnreadable = (error: unknown) =>
  causes(error).some(
    (cause) => /^(Syntax|Zod)Error$/.test(cause.name) || (cause instanceof SdkError && unreadable.includes(cause.code)),
  )
