import type { Json, JsonObject } from '../../protocol/chat.ts'
import { own } from '../../protocol/settings.ts'

/** One argument on a card. */
export interface Field {
  name: string
  label: string
  /** As the model proposed it. */
  value: Json
  /** Left out for what is too intricate to correct on a card. */
  editor?: 'choice' | 'boolean' | 'number' | 'text'
  choices: Json[]
}

export const isObject = (value?: Json): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

const isSimple = (value: Json) => typeof value !== 'object'

/** Every argument that was given, whether or not the schema knows it. */
export function fieldsOf(input: JsonObject, { properties }: JsonObject): Field[] {
  return Object.entries(input).map(([name, value]) => {
    const schema = isObject(properties) ? own(properties, name) : undefined
    const { title, enum: options } = isObject(schema) ? schema : ({} as JsonObject)
    const choices = Array.isArray(options) && options.includes(value) && options.every(isSimple) ? options : []
    return {
      name,
      label: typeof title === 'string' ? title : labelOf(name),
      value,
      choices,
      editor: editorOf(value, choices),
    }
  })
}

function editorOf(value: Json, choices: Json[]): Field['editor'] {
  if (choices.length > 0) return 'choice'
  if (typeof value === 'string') return 'text'
  if (typeof value === 'number') return 'number'
  if (typeof value === 'boolean') return 'boolean'
}

/** `postalCode` and `postal_code` both read "Postal code". */
export const labelOf = (name: string) =>
  name
    .replace(/(?<=\p{Ll})\p{Lu}(?=\p{Ll})/gu, (capital) => ` ${capital.toLowerCase()}`)
    .replaceAll('_', ' ')
    .replace(/^./u, (first) => first.toUpperCase())
