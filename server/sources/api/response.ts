import type { Json, JsonObject } from '../../../protocol/chat.ts'
import type { ApiTool } from './config.ts'
import { asText, fill } from './template.ts'

/** What the model reads of a response. The request has succeeded, so what is absent is reported, and fails nothing. */
export function wordResponse(body: string, { responsePath, responseTemplate }: ApiTool, input: JsonObject): Json {
  if (!responsePath && !responseTemplate) return body || 'The request succeeded, with an empty response.'
  const whole = parse(body)
  const part = responsePath ? at(whole, responsePath) : whole
  if (part === undefined) return `The request succeeded, but its response has no "${responsePath ?? 'JSON'}".`
  if (!responseTemplate) return part
  return fill(responseTemplate, (name) => {
    const [value] = [at(part, name), at(input, name)].filter((found) => found !== undefined)
    return value === undefined ? `(the response has no "${name}")` : asText(value)
  })
}

function parse(body: string): Json | undefined {
  try {
    return JSON.parse(body)
  } catch {
    return undefined
  }
}

const at = (value: Json | undefined, path: string) =>
  path
    .split('.')
    .reduce(
      (inner, key) =>
        inner && typeof inner === 'object' && Object.hasOwn(inner, key) ? (inner as JsonObject)[key] : undefined,
      value,
    )
