import type { Json } from '../../../protocol/chat.ts'
import { hasFields } from './json.ts'

const placeholder = /\{\{\s*([^{}]+?)\s*\}\}/g
const nothingElse = new RegExp(`^${placeholder.source}$`)

export const hole = (name: string) => `{{${name}}}`

export const isClaim = (name: string) => name.startsWith('visitor.')

/** In a text, or in all the texts within a value. */
export function placeholdersIn(template: Json): string[] {
  if (typeof template === 'string') return [...template.matchAll(placeholder)].map(([, name]) => name as string)
  return template && typeof template === 'object' ? Object.values(template).flatMap(placeholdersIn) : []
}

/** In one pass, so that a value which looks like a placeholder stays a value. */
export const fill = (template: string, textFor: (name: string) => string) =>
  template.replace(placeholder, (_, name: string) => textFor(name))

/** Fills in every text within a value. A lone placeholder keeps its value's type, and what lacks a value is left out. */
export function fillValue(template: Json, valueFor: (name: string) => Json | undefined): Json | undefined {
  if (Array.isArray(template)) return template.map((item) => fillValue(item, valueFor)).filter(isPresent)
  if (hasFields(template)) {
    const entries = Object.entries(template).map(([key, item]) => [key, fillValue(item, valueFor)])
    return Object.fromEntries(entries.filter(([, item]) => isPresent(item)))
  }
  if (typeof template !== 'string') return template
  const [, lone] = nothingElse.exec(template) ?? []
  if (lone) return valueFor(lone)
  const isWhole = placeholdersIn(template).every((name) => isPresent(valueFor(name)))
  return isWhole ? fill(template, (name) => asText(valueFor(name) as Json)) : undefined
}

const isPresent = <Value>(value: Value | undefined) => value !== undefined

export const asText = (value: Json) => (typeof value === 'string' ? value : JSON.stringify(value))

/** The part of a value at `orders.0.id` or `orders[0].id`. A key may itself hold dots, as `@odata.count` does. */
export function at(value: Json | undefined, path: string): Json | undefined {
  return descend(
    value,
    path
      .replace(/\[(\d+)\]/g, '.$1')
      .replace(/^\$?\./, '')
      .split('.'),
  )
}

function descend(value: Json | undefined, steps: string[]): Json | undefined {
  if (steps.length === 0) return value
  if (!value || typeof value !== 'object') return undefined
  for (let taken = steps.length; taken > 0; taken--) {
    const key = steps.slice(0, taken).join('.')
    if (Object.hasOwn(value, key)) return descend(Reflect.get(value, key), steps.slice(taken))
  }
  return undefined
}
