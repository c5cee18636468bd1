import type { Json, JsonObject } from '../../../protocol/chat.ts'
import { ToolError } from '../../tools/tool.ts'
import { asText, fill, placeholdersIn } from '../api/template.ts'
import { claimFor } from '../api/values.ts'

type HeaderMap = Record<string, string>

/** The configuration allows no other placeholder. */
export const usesClaims = (value: Json = null) => placeholdersIn(value).length > 0

export const fillClaims = (template: string, claims: JsonObject | undefined) =>
  fill(template, (hole) => asText(claimFor(hole, claims)))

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
      throw new ToolError("The visitor's sign-in holds a value that cannot be sent in a header.", { state: 'not-run' })
    }),
  )
}
