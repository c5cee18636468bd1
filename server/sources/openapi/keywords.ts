import type { Json, JsonObject } from '../../../protocol/chat.ts'
import { brief } from '../api/imports/reading.ts'

type Check = (value: Json) => boolean

const types = ['string', 'number', 'integer', 'boolean', 'array', 'object', 'null']
const mostChoices = 500

const isText: Check = (value) => typeof value === 'string'
const isCount: Check = (value) => Number.isSafeInteger(value) && (value as number) >= 0
const isScalar: Check = (value) => value === null || typeof value !== 'object'
const isSample: Check = (value) => [value].flat().every(isScalar) && JSON.stringify(value).length <= 100

/** Patterns are written for many languages. One that JavaScript cannot read is left to the API. */
function isPattern(value: Json) {
  try {
    return typeof value === 'string' && ['', 'u'].every((flags) => new RegExp(value, flags))
  } catch {
    return false
  }
}

/** What is kept as it is, if it is well formed. The API checks its input anyway, so to drop a keyword is safe. */
const checks: Record<string, Check> = {
  format: isText,
  pattern: isPattern,
  const: isScalar,
  default: isSample,
  minimum: Number.isFinite,
  maximum: Number.isFinite,
  exclusiveMinimum: Number.isFinite,
  exclusiveMaximum: Number.isFinite,
  // In floating point, 19.99 is no multiple of 0.01.
  multipleOf: (value) => isCount(value) && value !== 0,
  minLength: isCount,
  maxLength: isCount,
  minItems: isCount,
  maxItems: isCount,
  uniqueItems: (value) => value === true,
}

/** The keywords of a schema that hold no other schema, in JSON Schema 2020-12. */
export function keywordsOf(schema: JsonObject): JsonObject {
  const kept: JsonObject = {}
  const isNullable = schema.nullable === true || schema['x-nullable'] === true
  const said = [schema.type].flat().map((type) => String(type).toLowerCase())
  const [type, ...others] = types.filter((type) => said.includes(type))
  if (type) {
    const all = [...new Set([type, ...others, ...(isNullable ? ['null'] : [])])]
    kept.type = all.length > 1 ? all : type
  }

  const words = schema.description ?? schema.title
  if (typeof words === 'string' && words.trim()) kept.description = brief(words, 400)
  for (const [keyword, value] of Object.entries(schema)) {
    if (Object.hasOwn(checks, keyword) && checks[keyword]?.(value)) kept[keyword] = value
  }
  // Before OpenAPI 3.1, these were flags on the bound.
  for (const [flag, bound] of [
    ['exclusiveMinimum', 'minimum'],
    ['exclusiveMaximum', 'maximum'],
  ] as const) {
    if (schema[flag] !== true || kept[bound] === undefined) continue
    kept[flag] = kept[bound]
    delete kept[bound]
  }

  const choices = Array.isArray(schema.enum) && type !== 'array' ? schema.enum : []
  if (choices.length > 0 && choices.length <= mostChoices && choices.every(isScalar)) {
    // YAML makes numbers of the choices in `type: string, enum: [1, 2]`.
    const typed = choices.map((it) => (type === 'string' && others.length === 0 && it !== null ? String(it) : it))
    kept.enum = [...new Set(isNullable ? [...typed, null] : typed)]
  }
  const example = Array.isArray(schema.examples) ? schema.examples[0] : schema.example
  if (example !== undefined && !kept.enum && isSample(example)) kept.examples = [example]
  return kept
}
