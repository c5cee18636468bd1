import type { Json, JsonObject } from '../../../protocol/chat.ts'
import { ToolError } from '../../tools/tool.ts'
import { parseExactly } from './json.ts'
import type { Answer } from './send.ts'
import { asText, at, fill } from './template.ts'

interface Wording {
  responsePath?: string
  responseTemplate?: string
}

/** The refusal in an answer that is no success. */
export function failureIn(answer: Answer, isRead: boolean) {
  if (answer.status < 300) return undefined
  // A gateway that gave up cannot say what the API behind it went on to do.
  const state = !isRead && [502, 504, 520, 524].includes(answer.status) ? 'unknown' : 'failed'
  return new ToolError(`The API answered ${answer.status}. ${asItCame(answer)}`.trim(), { state })
}

/** What the model reads of a success. What is absent from it is reported, and fails nothing. */
export function wordResponse(answer: Answer, { responsePath, responseTemplate }: Wording, input: JsonObject) {
  const raw = asItCame(answer) || 'The request succeeded, with an empty response.'
  if ((!responsePath && !responseTemplate) || answer.text === undefined) return raw
  // The owner may have picked a part to keep the rest from the model, so the rest is never shown in its place.
  if (answer.cut) return 'The request succeeded, but its response is too large to read. Ask for less.'

  const whole = parseExactly(answer.text)
  const part = responsePath ? at(whole, responsePath) : whole
  if (responsePath && part === undefined) {
    const why = whole === undefined ? 'is not JSON, and so has' : 'has'
    return `The request succeeded, but its response ${why} no "${responsePath}".`
  }
  if (!responseTemplate) return asText(part as Json) || `The request succeeded, and "${responsePath}" is empty.`
  return fill(responseTemplate, (name) => {
    const value = [at(part, name), at(input, name)].find((found) => found !== undefined)
    return value === undefined ? `(the response has no "${name}")` : asText(value)
  })
}

function asItCame({ text, mediaType, size, cut }: Answer) {
  if (size === 0) return ''
  const length = `${cut ? 'at least ' : ''}${size} bytes`
  if (text === undefined) return `The response is ${length} of ${mediaType}, which cannot be shown as text.`
  return cut ? `The response is ${length} long, and was cut. It begins: ${text}` : text
}
