/** How lists and objects are spelt outside JSON: https://spec.openapis.org/oas/v3.1.1#style-values */
import type { Json } from '../../../protocol/chat.ts'
import { isObject } from '../../tools/schemas.ts'
import { asText } from './template.ts'
import { refuse } from './values.ts'

export interface Style {
  /** `json` and `tabDelimited` are added to OpenAPI's own. */
  name: string
  explode: boolean
}

const separators: Record<string, string> = { spaceDelimited: ' ', pipeDelimited: '|', tabDelimited: '\t' }
const simple: Style = { name: 'simple', explode: false }
const form: Style = { name: 'form', explode: true }

const encode = (text: string) => encodeURIComponent(text.toWellFormed())

export function inPath(name: string, value: Json, style = simple) {
  if (style.name === 'label') return `.${joined(value, style, encode, style.explode ? '.' : ',')}`
  if (style.name !== 'matrix') return joined(value, style, encode)
  return pairsOf(name, value, style)
    .map((pair) => `;${pair.join('=')}`)
    .join('')
}

export const inHeader = (value: Json, style = simple) => joined(value, style, (text) => text)

/** The encoded `name=value`s of a query, a form or a cookie. */
export function asPairs(fields: { name: string; value: Json; style?: Style }[]) {
  const stem = (name: string) => name.toLowerCase().split(/\[|%5b/)[0]
  return fields.flatMap(({ name, value, style }) => {
    const pairs = pairsOf(name, value, style ?? (isObject(value) ? { name: 'json', explode: false } : form))
    // An exploded object names its own pairs, and could so repeat one that the owner has fixed.
    const usurper = pairs.find(([key]) => stem(key) !== stem(name) && fields.some((it) => stem(it.name) === stem(key)))
    if (usurper) throw refuse(`${name} cannot hold "${usurper[0]}".`)
    return pairs.map((pair) => pair.join('='))
  })
}

function pairsOf(name: string, value: Json, style: Style): [string, string][] {
  if (value === null) return []
  if (typeof value !== 'object' || style.name === 'json') return [[encode(name), joined(value, style, encode)]]
  if (style.name === 'deepObject') {
    return Object.entries(value).flatMap(([key, inner]) => pairsOf(`${name}[${key}]`, inner, style))
  }
  if (!style.explode) return Object.keys(value).length > 0 ? [[encode(name), joined(value, style, encode)]] : []
  const entries = Array.isArray(value) ? value.map((item) => [name, item] as const) : Object.entries(value)
  return entries.flatMap(([key, inner]) =>
    [inner].flat().map((item): [string, string] => [encode(key), encode(asText(item))]),
  )
}

function joined(value: Json, style: Style, escaped: (text: string) => string, comma = ',') {
  if (style.name === 'json') return escaped(JSON.stringify(value))
  const separator = escaped(separators[style.name] ?? '') || comma
  const text = (item: Json) => escaped(asText(item))
  if (!isObject(value)) return [value].flat().map(text).join(separator)
  return Object.entries(value)
    .map((entry) => entry.map(text).join(style.explode ? '=' : separator))
    .join(separator)
}
