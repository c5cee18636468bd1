import type { JsonObject } from '../../../protocol/chat.ts'
import { ToolError } from '../../tools/tool.ts'
import type { ApiTool } from './config.ts'
import { asText, fill, placeholdersIn } from './template.ts'

export interface ApiRequest {
  method: string
  url: URL
  headers: Headers
  body?: string
}

const refuse = (message: string) => new ToolError(message, { state: 'not-run', cause: 'bad-arguments' })

/** Puts each argument where it is declared. No value can change the host or the endpoint. */
export function requestFor({ method, url: template, parameters }: ApiTool, input: JsonObject): ApiRequest {
  const url = new URL(
    fill(template, (name) => {
      const value = asText(input[name]).toWellFormed()
      // These cannot be escaped: an address drops them, or takes them as a step up.
      if (/^\.{0,2}$/.test(value)) throw refuse(`${name} cannot be empty or only dots.`)
      return encodeURIComponent(value)
    }),
  )
  const headers = new Headers({ accept: 'application/json, */*;q=0.8' })
  const body: JsonObject = {}
  const inUrl = placeholdersIn(template)
  const usualPlace = method === 'GET' || method === 'DELETE' ? 'query' : 'body'

  for (const [name, value] of Object.entries(input)) {
    const place = parameters[name]?.in ?? (inUrl.includes(name) ? 'url' : usualPlace)
    if (place === 'body') body[name] = value
    if (place === 'query') for (const item of [value].flat()) url.searchParams.append(name, asText(item))
    if (place !== 'header') continue
    if (/[^\x20-\x7e]/.test(asText(value))) throw refuse(`${name} can hold only plain ASCII, on one line.`)
    headers.set(name, asText(value))
  }
  if (usualPlace === 'query' && Object.keys(body).length === 0) return { method, url, headers }
  headers.set('content-type', 'application/json')
  return { method, url, headers, body: JSON.stringify(body) }
}
