import type { Json, JsonObject } from '../../protocol/chat.ts'

const holdsOne = ['items', 'additionalProperties', 'contains', 'not', 'if', 'then', 'else', 'propertyNames']
const holdsList = ['allOf', 'anyOf', 'oneOf', 'prefixItems']
const holdsMap = ['properties', 'patternProperties', '$defs', 'definitions', 'dependentSchemas']

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** The same schema in JSON Schema 2020-12, whichever draft it was written in, and with no identity of its own. */
export function modernize(schema: JsonObject): JsonObject {
  const { $schema: _, $id: __, $async: ___, ...node } = schema
  const within = (value: Json) => (isObject(value) ? modernize(value) : value)

  if (Array.isArray(node.items)) {
    node.prefixItems = node.items
    node.items = node.additionalItems ?? {}
    delete node.additionalItems
  }
  // OpenAI refuses an array that does not say what it holds.
  if ([node.type].flat().includes('array')) node.items ??= {}

  for (const [keyword, value] of Object.entries(node)) {
    if (holdsOne.includes(keyword)) node[keyword] = within(value)
    if (holdsList.includes(keyword) && Array.isArray(value)) node[keyword] = value.map(within)
    if (holdsMap.includes(keyword) && isObject(value)) {
      node[keyword] = Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, within(inner)]))
    }
  }
  return node
}

/**
 * What a model is shown: providers want a plain object at the top, so alternatives there become optional
 * properties. Arguments are still checked against the whole schema.
 */
export function schemaForModel(schema: JsonObject): JsonObject {
  const { allOf, anyOf, oneOf, not: _, enum: __, const: ___, ...top } = modernize(schema)
  const parts = [allOf, anyOf, oneOf, top].flat().filter(isObject)
  return { ...top, type: 'object', properties: Object.assign({}, ...parts.map((part) => part.properties)) }
}
