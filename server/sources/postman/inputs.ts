import type { Json, JsonObject } from '../../../protocol/chat.ts'
import { own } from '../../../protocol/settings.ts'
import { isObject } from '../../tools/schemas.ts'
import { Arguments } from '../api/arguments.ts'
import { brief } from '../api/imports/reading.ts'
import { fill, hole, isClaim, placeholdersIn } from '../api/template.ts'
import { generated } from '../api/values.ts'
import { looksLikeKey, namesCredential } from '../credentials.ts'
import { unset, type Variables } from './variables.ts'

interface Saved {
  name: string
  value: Json
  description?: string
}

/** Whether the model may leave a value out. `as saved` is optional, and sends the saved value then. */
type Need = 'required' | 'optional' | 'as saved'

export const isForModel = (name: string) => !isClaim(name) && !Object.hasOwn(generated, name)

/**
 * Decides what the model gives in one saved request. A variable with a value is fixed, and one without is an argument.
 * A value that was typed in is taken for an example of an argument, unless it is a credential.
 */
export class Inputs {
  readonly offered = new Arguments()
  readonly variables: Variables
  /** The variables that the owner has set. */
  readonly #owned: Record<string, string>
  readonly #holes = new Map<string, string>()

  constructor(variables: Variables, owned: Record<string, string>) {
    this.#owned = owned
    this.variables = variables
  }

  /** A text as it was saved, with an argument for each variable that has no value. */
  text(saved: string, schema: JsonObject = { type: 'string' }) {
    return fill(this.variables.resolve(saved), (name) => {
      if (!isForModel(name)) return hole(name)
      if (namesCredential(name)) throw unset(name)
      const argument = { name, schema: withWords(schema, this.variables.describe(name)), required: true }
      const filled = this.#holes.get(name) ?? this.offered.add(argument, 'variable')
      this.#holes.set(name, filled)
      return filled
    })
  }

  /** What to send in place of a saved value. */
  value(saved: Saved, place: string, need: Need): Json {
    const { name, value, description } = saved
    // One request says {{customerId}} where the next has an id typed in. The owner means both.
    if (own(this.#owned, name)) return this.text(hole(name))
    if (typeof value === 'string' && hasVariables(value))
      return this.text(value, withWords({ type: 'string' }, description))
    if (isCredential(saved, place)) return value

    const schema = withWords(schemaLike(value), description)
    const fallback = need === 'as saved' && isExample(saved) ? value : undefined
    if (fallback === undefined && isExample(saved) && String(value).length <= 100) schema.examples = [value]
    return this.offered.add({ name, schema, fallback, required: need === 'required' }, place)
  }

  /** A part of the query that is switched off is never sent as saved, but the model may give it. */
  spare(saved: Saved) {
    return hasVariables(saved.value) || isCredential(saved, 'query')
      ? undefined
      : this.value(saved, 'query', 'optional')
  }
}

export const hasVariables = (value: Json) => placeholdersIn(value).length > 0

function isCredential({ name, value }: Saved, place: string) {
  if (typeof value !== 'string' || place === 'path') return false
  // In a body, a password or a short "key" is what the request is about, such as a new user's.
  if (place === 'body') return namesCredential(name) && !/pass|pwd/i.test(name) && value.length >= 12
  return namesCredential(name) || looksLikeKey(value)
}

/** `<string>` is how a collection made from an OpenAPI document says that it has none. */
const isExample = ({ name, value }: Saved) =>
  typeof value !== 'object' &&
  !/^(<.*>)?$/.test(String(value)) &&
  !namesCredential(name) &&
  !looksLikeKey(String(value))

const withWords = (schema: JsonObject, words?: string): JsonObject =>
  words ? { ...schema, description: brief(words, 400) } : { ...schema }

function schemaLike(example: Json | undefined): JsonObject {
  if (Array.isArray(example)) return { type: 'array', items: schemaLike(example[0]) }
  if (example === null || example === undefined) return {}
  if (!isObject(example)) return { type: typeof example }
  return {
    type: 'object',
    properties: Object.fromEntries(Object.entries(example).map(([key, it]) => [key, schemaLike(it)])),
  }
}
