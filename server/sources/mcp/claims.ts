import type { Json, JsonObject } from '../../../protocol/chat.ts'
import { ToolError } from '../../tools/tool.ts'
import { asText, at, fill, placeholdersIn } from '../api/template.ts'

type HeaderMap = Record<string, string>

/** The configuration allows no other placeholder. */
export const usesClaims = (value: Json = null) => placeholdersIn(value).length > 0

export function fillClaims(template: string, claims: JsonObject | undefined) {
  return fill(template, (placeholder) => {
    if (!claims) throw new ToolError('', { state: 'not-run', cause: 'needs-sign-in' })
    const name = placeholder.slice('visitor.'.length)
    const text = asText(at(claims, name) ?? '')
    // To a server, an empty filter may well mean everyone's records.
    if (!['', '[]', '{}'].includes(text)) return text
    throw notRun(`This tool needs the claim "${name}", which the visitor's sign-in lacks. Only the site can add it.`)
  })
}

/** The headers that are the same for every visitor. */
export const sharedHeaders = (headers: HeaderMap = {}): HeaderMap =>
  Object.fromEntries(Object.entries(headers).filter(([, value]) => !usesClaims(value)))

/** The others, filled in for one visitor. */
export function visitorHeaders(claims: JsonObject | undefined, headers: HeaderMap = {}): HeaderMap {
  const personal = Object.entries(headers).filter(([, template]) => usesClaims(template))
  return Object.fromEntries(
    personal.map(([name, template]) => {
      const value = fillClaims(template, claims)
      // A header loses the spaces at its ends, which could make one visitor's id another's.
      if (/^[\x20-\x7e\xa0-\xff]*$/.test(value) && value === value.trim()) return [name, value]
      throw notRun("The visitor's sign-in holds a value that cannot be sent in a header.")
    }),
  )
}

const notRun = (message: string) => new ToolError(message, { state: 'not-run' })
