import { unescape as unescapePercent } from 'node:querystring'
import type { Json, JsonObject } from '../../protocol/chat.ts'
import { own } from '../../protocol/settings.ts'
import { freeName } from './names.ts'

const holdsOne = ['items', 'additionalProperties', 'contains', 'not', 'if', 'then', 'else', 'propertyNames']
const holdsList = ['allOf', 'anyOf', 'oneOf', 'prefixItems']
const holdsMap = ['properties', 'patternProperties', '$defs', 'definitions', 'dependentSchemas']

export const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

/** `schema` with `change` applied to each schema directly inside it. */
function mapWithin(schema: JsonObject, change: (inner: JsonObject) => JsonObject): JsonObject {
  const within = (value: Json) => (isObject(value) ? change(value) : value)
  const entries = Object.entries(schema).map(([keyword, value]) => {
    if (holdsOne.includes(keyword)) return [keyword, within(value)]
    if (holdsList.includes(keyword) && Array.isArray(value)) return [keyword, value.map(within)]
    if (!holdsMap.includes(keyword) || !isObject(value)) return [keyword, value]
    return [keyword, Object.fromEntries(Object.entries(value).map(([name, inner]) => [name, within(inner)]))]
  })
  return Object.fromEntries(entries)
}

/** A schema and all that are inside it. */
export function nodesOf(schema: JsonObject, found: JsonObject[] = []) {
  found.push(schema)
  mapWithin(schema, (inner) => nodesOf(inner, found) && inner)
  return found
}

/** The same schema in JSON Schema 2020-12, whichever draft it was written in, and with no identity of its own. */
export function modernize(schema: JsonObject): JsonObject {
  const { $schema: _, $id: __, $async: ___, id: ____, nullable, ...node } = schema
  if (nullable === true && typeof node.type === 'string' && node.type !== 'null') node.type = [node.type, 'null']
  if (Array.isArray(node.items)) {
    node.prefixItems = node.items
    node.items = node.additionalItems ?? {}
    delete node.additionalItems
  }
  // OpenAI refuses an array that does not say what it holds.
  if ([node.type].flat().includes('array')) node.items ??= {}
  return mapWithin(node, modernize)
}

/** What a `$ref` such as `#/$defs/order` points to within `root`. */
export function resolve(root: JsonObject, ref: string) {
  const [start, ...steps] = ref
    .split('/')
    .map((step) => unescapePercent(step).replaceAll('~1', '/').replaceAll('~0', '~'))
  const step = (node: Json | undefined, key: string) =>
    node && typeof node === 'object' ? own(node as JsonObject, key) : undefined
  return start === '#' ? steps.reduce(step, root) : undefined
}

/** The schemas that speak of the arguments as a whole: the top one, and those that it reaches by these keywords. */
function partsOf(root: JsonObject, keywords: string[]) {
  const parts = new Set([root])
  for (const part of parts) {
    const referred = typeof part.$ref === 'string' ? resolve(root, part.$ref) : undefined
    for (const more of [referred, ...keywords.map((keyword) => part[keyword])].flat().filter(isObject)) parts.add(more)
  }
  return [...parts].reverse()
}

const argumentsOf = (root: JsonObject): JsonObject =>
  Object.fromEntries(
    partsOf(root, ['allOf', 'anyOf', 'oneOf']).flatMap(({ properties }) => Object.entries(properties ?? {})),
  )

/** Anthropic refuses a whole request over one argument with any other name, such as `user[email]`. */
const isLegalKey = (key: string) => /^[\w.-]{1,64}$/.test(key)

function legalKeys(keys: string[]) {
  const taken = new Set(keys.filter(isLegalKey))
  const legal = (key: string) => {
    const free = freeName(key, 'arg', taken)
    taken.add(free)
    return free
  }
  return new Map(keys.map((key) => [key, isLegalKey(key) ? key : legal(key)]))
}

/**
 * What a model is shown: providers want a plain object at the top, so alternatives there become optional
 * properties. Arguments are still checked against the whole schema.
 */
export function schemaForModel(schema: JsonObject): JsonObject {
  const whole = modernize(schema)
  const { $ref, allOf, anyOf, oneOf, not, enum: _, const: __, required, ...top } = whole
  const properties = argumentsOf(whole)
  const keys = legalKeys(Object.keys(properties))
  const needed = new Set(
    partsOf(whole, ['allOf'])
      .flatMap((part) => part.required ?? [])
      .flatMap((key) => keys.get(String(key)) ?? []),
  )
  return {
    ...top,
    type: 'object',
    properties: Object.fromEntries(Object.entries(properties).map(([key, inner]) => [keys.get(key), inner])),
    ...(needed.size > 0 && { required: [...needed] }),
  }
}

/** A model's arguments, under the names that the tool knows them by. */
export function withOwnKeys(input: JsonObject, schema: JsonObject): JsonObject {
  const ownKeys = new Map([...legalKeys(Object.keys(argumentsOf(schema)))].map(([key, legal]) => [legal, key]))
  return Object.fromEntries(Object.entries(input).map(([key, value]) => [ownKeys.get(key) ?? key, value]))
}

/** Whether a schema has a property of this name, at any depth. */
export function declares(schema: Json | undefined, name: string): boolean {
  if (!schema || typeof schema !== 'object') return false
  if (isObject(schema) && isObject(schema.properties) && Object.hasOwn(schema.properties, name)) return true
  return Object.values(schema).some((inner) => declares(inner, name))
}
