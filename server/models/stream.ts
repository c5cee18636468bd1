import { APICallError, type FinishReason, JSONParseError, RetryError, streamText, TypeValidationError } from 'ai'
import type { Failure } from '../../protocol/chat.ts'
import { redactor } from '../privacy/redact.ts'
import type { Model } from './model.ts'
import type { ModelRequest } from './request.ts'
import { withShortcut } from './shortcut.ts'
import type { AssistantPart } from './turns.ts'

export interface Answer {
  /** The model's turn as the provider wants it back. */
  parts: AssistantPart[]
  calls: { callId: string; name: string; input: unknown }[]
  /** The model met its limit of output tokens. */
  isUnfinished: boolean
  inputTokens: number
  outputTokens: number
}

/** `failure` is for the visitor. The message is for the owner's log, and holds no credential. */
export class ModelError extends Error {
  readonly failure: Failure

  /** The provider turned the request away, so it cost nothing. */
  readonly wasRefused: boolean

  constructor(failure: Failure, message: string, wasRefused = false) {
    super(message)
    this.wasRefused = wasRefused
    this.failure = failure
  }
}

/** In characters; far beyond what models write in a turn, so only a runaway stream meets it. */
const longestTurn = 1_000_000

/** Takes one model turn. Rejects with a ModelError, also when `signal` ends it. */
export async function streamAnswer(
  model: Model,
  request: ModelRequest,
  { signal, onText }: { signal: AbortSignal; onText(text: string): void },
): Promise<Answer> {
  const { timeoutSeconds, temperature, maxOutputTokens } = model.config
  const own = new AbortController()
  const silence = setTimeout(() => own.abort(), timeoutSeconds * 1000)
  let received = 0
  function count(text: string) {
    silence.refresh()
    received += text.length
    if (received > longestTurn) throw new Error(`The reply went past ${longestTurn} characters`)
  }

  try {
    const result = streamText({
      ...request,
      model: withShortcut(model.language, (text) => {
        count(text)
        onText(text)
      }),
      providerOptions: model.providerOptions,
      temperature,
      maxOutputTokens,
      abortSignal: AbortSignal.any([signal, own.signal]),
      // Errors also arrive in the stream. The default handler would print the whole request.
      onError() {},
    })
    const calls: Answer['calls'] = []
    for await (const part of result.stream) {
      silence.refresh()
      if (part.type === 'error') throw part.error
      if (part.type === 'tool-call') calls.push({ callId: part.toolCallId, name: part.toolName, input: part.input })
      if (part.type === 'reasoning-delta') count(part.text)
      if (part.type === 'tool-input-delta') count(part.delta)
      if (part.type !== 'finish') continue

      if (part.finishReason === 'content-filter') throw new Error("The provider's content filter ended the reply")
      if (!isWhole(part)) break
      const turn = (await result.responseMessages).find((message) => message.role === 'assistant')
      const { inputTokens = 0, outputTokens = 0 } = part.totalUsage
      return {
        parts: Array.isArray(turn?.content) ? turn.content : [],
        calls,
        isUnfinished: part.finishReason === 'length',
        inputTokens,
        outputTokens,
      }
    }
    throw new Error('The stream ended before the reply did')
  } catch (error) {
    if (own.signal.aborted) throw new ModelError('timeout', `The model sent nothing for ${timeoutSeconds} s`)
    throw modelError(RetryError.isInstance(error) ? error.lastError : error, model, received > 0)
  } finally {
    clearTimeout(silence)
    own.abort()
  }
}

/** The SDK finishes a stream that was cut off too. A turn is whole only if the provider said how it ended. */
const isWhole = ({ finishReason, rawFinishReason }: { finishReason: FinishReason; rawFinishReason?: string }) =>
  finishReason === 'other' ? Boolean(rawFinishReason) : finishReason !== 'error' && finishReason !== 'interrupted'

function modelError(error: unknown, { config }: Model, midway: boolean) {
  const status = APICallError.isInstance(error) ? error.statusCode : undefined
  const { message, cause } = Object(error) as Partial<Error>
  // These quote what the model sent, which may be the visitor's own words.
  if (JSONParseError.isInstance(error) || TypeValidationError.isInstance(error)) {
    return new ModelError(midway ? 'cut' : 'provider', `The answer is not in the format of ${config.provider}`)
  }
  const said = [status && `HTTP ${status}`, message ?? String(error), cause instanceof Error && cause.message]
  const redact = redactor([config.apiKey ?? [], Object.values(config.headers)].flat())
  const isBusy = status === 429 || status === 503 || status === 529
  return new ModelError(
    midway ? 'cut' : isBusy ? 'busy' : 'provider',
    redact(said.filter(Boolean).join(': ')).slice(0, 1_000),
    !midway && APICallError.isInstance(error) && status !== 200,
  )
}
