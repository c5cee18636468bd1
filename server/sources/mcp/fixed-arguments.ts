import type { Json, JsonObject } from '../../../protocol/chat.ts'
import { own } from '../../../protocol/settings.ts'
import { isObject } from '../../tools/schemas.ts'
import { fillClaims } from './claims.ts'
import type { FixedArguments } from './config.ts'

const alternatives = ['allOf', 'anyOf', 'oneOf']

/** The schema of an argument, if the tool declares it. */
export function declaration(schema: JsonObject, name: string): Json | undefined {
  const here = isObject(schema.properties) ? own(schema.properties, name) : undefined
  const parts = alternatives.flatMap((keyword) => schema[keyword]).filter(isObject)
  return here ?? parts.map((part) => declaration(part, name)).find((found) => found !== undefined)
}

/** The schema as if the tool did not have these arguments. */
export function without(schema: JsonObject, names: string[]): JsonObject {
  const rest = { ...schema }
  if (isObject(rest.properties)) rest.properties = omit(rest.properties, names)
  if (Array.isArray(rest.required)) rest.required = rest.required.filter((name) => !names.includes(String(name)))
  for (const keyword of alternatives) {
    const parts = rest[keyword]
    if (Array.isArray(parts)) rest[keyword] = parts.map((part) => (isObject(part) ? without(part, names) : part))
  }
  return rest
}

/** The model's arguments with the owner's in their place, also in a schema that lets the model add its own. */
export function withFixed(input: JsonObject, fixed: FixedArguments, schema: JsonObject, claims?: JsonObject) {
  const whole = omit(input, Object.keys(fixed))
  for (const [name, value] of Object.entries(fixed)) {
    const declared = declaration(schema, name)
    if (declared === undefined) continue
    whole[name] = typeof value === 'string' ? typed(fillClaims(value, claims), declared) : value
  }
  return whole
}

/** A visitor's id is always text, though the tool may want a number. Only an exact reading counts: `007` is not 7. */
function typed(text: string, declared: Json): Json {
  const types = isObject(declared) ? [declared, declared.anyOf].flat().flatMap(typeOf) : []
  if (types.length === 0 || types.includes('string')) return text
  try {
    const value = JSON.parse(text)
    return JSON.stringify(value) === text ? value : text
  } catch {
    return text
  }
}

const typeOf = (schema: unknown) => (isObject(schema) ? (schema.type ?? []) : [])

const omit = (object: JsonObject, names: string[]): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([name]) => !names.includes(name)))
