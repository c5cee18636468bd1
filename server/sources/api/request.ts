import type { Json } from '../../../protocol/chat.ts'
import { own } from '../../../protocol/settings.ts'
import { isObject } from '../../tools/schemas.ts'
import type { Credential } from './auth.ts'
import { type Body, type Field, type Operation, withFields } from './operation.ts'
import { asPairs, inHeader, inPath } from './styles.ts'
import { asText, fill, fillValue } from './template.ts'
import { refuse, type Values } from './values.ts'

export interface ApiRequest {
  method: string
  url: URL
  headers: Headers
  body?: string | FormData
  /** The part of the query that is a credential, which a redirect within the origin needs again. */
  keys?: Credential[]
}

/** Puts each value where it is declared, and nowhere else. None can change the host or the endpoint. */
export function requestFor(operation: Operation, values: Values, credentials: Credential[]): ApiRequest {
  const filled = operation.fields.map((field) => ({
    ...field,
    value: fillValue(field.value, guarded(field, values)) ?? null,
  }))
  const fields = withFields(filled, credentials)
  const goingIn = (place: Field['in']) => fields.filter((field) => field.in === place)

  const url = new URL(fill(operation.url, (name) => segment(name, goingIn('path'))))
  url.search = asPairs(goingIn('query')).join('&')

  const headers = new Headers({ accept: 'application/json, */*;q=0.8' })
  const { body, mediaType } = operation.body ? encodeBody(operation.body, values) : {}
  if (mediaType) headers.set('content-type', mediaType)
  for (const { name, value, style } of goingIn('header')) {
    if (value !== null) headers.set(name, onOneLine(name, inHeader(value, style)))
  }
  const cookies = [headers.get('cookie') ?? [], cookiesOf(goingIn('cookie'), credentials)].flat()
  if (cookies.length > 0) headers.set('cookie', cookies.join('; '))

  return { method: operation.method, url, headers, body, keys: credentials.filter((it) => it.in === 'query') }
}

/** In a header that has other parts too, such as `lang={{lang}}; customer=7`, a value must not start a part of its own. */
function guarded({ in: place, value: template }: Field, values: Values): Values {
  if (place !== 'header' || typeof template !== 'string' || !/[=;,]/.test(template)) return values
  return (name) => {
    const value = values(name)
    if (value !== undefined && /[;,"]/.test(asText(value)))
      throw refuse(`${name} cannot hold a semicolon, a comma or a quote.`)
    return value
  }
}

function segment(name: string, fields: Field[]) {
  const { value = null, style } = fields.find((field) => field.name === name) ?? {}
  const text = value === null ? '' : inPath(name, value, style)
  // Dots cannot be escaped, and a proxy that decodes a slash would take those between two as a step up too.
  if (text === '' || /(^|%2F|%5C)\.{1,2}($|%2F|%5C|%3B)/.test(text)) {
    throw refuse(`${name} cannot be empty, or have "." or ".." as a part.`)
  }
  return text
}

function onOneLine(name: string, value: string) {
  if (/[^\t\x20-\x7e\xa0-\xff]/.test(value)) throw refuse(`${name} can hold only Latin letters and signs, on one line.`)
  return value
}

/** A session's cookie goes back exactly as it was issued. */
const cookiesOf = (fields: Field[], credentials: Field[]) =>
  fields.flatMap((field) =>
    credentials.includes(field) ? `${field.name}=${onOneLine(field.name, asText(field.value))}` : asPairs([field]),
  )

function encodeBody({ format, mediaType, styles = {}, ...body }: Body, values: Values) {
  const value = fillValue(body.value, values)
  if (value === undefined) return {}
  const entries: [string, Json][] = isObject(value) ? Object.entries(value) : []
  switch (format) {
    case 'json':
      return { body: JSON.stringify(value), mediaType: mediaType ?? 'application/json' }
    case 'text':
      return { body: asText(value), mediaType: mediaType ?? 'text/plain; charset=utf-8' }
    case 'form': {
      const pairs = asPairs(entries.map(([name, value]) => ({ name, value, style: own(styles, name) })))
      return { body: pairs.join('&'), mediaType: 'application/x-www-form-urlencoded' }
    }
    case 'multipart': {
      const form = new FormData()
      for (const [name, items] of entries) for (const item of [items ?? []].flat()) form.append(name, asText(item))
      return { body: form }
    }
  }
}
