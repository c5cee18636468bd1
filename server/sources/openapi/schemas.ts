/**
 * Turns a document's schemas into ones that every provider accepts: no references, and of bounded size.
 *
 * A schema is written out wherever it is used, and cut only where it holds itself. One that would still be too large
 * keeps as many levels as fit. What is cut accepts anything of its type, so no valid request is ever refused for it.
 */
import type { Json, JsonObject } from '../../../protocol/chat.ts'
import { isObject } from '../../tools/schemas.ts'
import { Unusable } from '../api/imports/reading.ts'
import { keywordsOf } from './keywords.ts'
import type { References } from './references.ts'

/** In characters of JSON, roughly. */
const room = 24_000
const mostLevels = 24

interface Walk {
  room: number
  /** The schemas that are being written, from the top down to here. */
  above: JsonObject[]
}

export class Schemas {
  readonly #references: References
  readonly #written = new WeakMap<JsonObject, JsonObject>()

  constructor(references: References) {
    this.#references = references
  }

  read(node: Json | undefined): JsonObject {
    if (!isObject(node)) return {}
    const key = Object.keys(node).length === 1 ? this.#references.resolve(node) : node
    if (!isObject(key)) return {}
    const schema = this.#written.get(key) ?? this.#fit(key)
    this.#written.set(key, schema)
    return schema
  }

  /** An attempt stops once it has filled the room, so the work is bounded however the schemas multiply. */
  #fit(node: JsonObject) {
    const attempt = (levels: number, walk: Walk = { room, above: [] }) => {
      const schema = this.#write([node], levels, walk)
      return walk.room >= 0 ? schema : undefined
    }
    const whole = attempt(mostLevels)
    if (whole) return whole
    // Its own fields are always named, however many they are.
    let deepest = this.#write([node], 1, { room: Number.POSITIVE_INFINITY, above: [] })
    for (let levels = 2; levels < mostLevels; levels++) {
      const deeper = attempt(levels)
      if (!deeper) break
      deepest = deeper
    }
    return deepest
  }

  /** `nodes` all describe one value, as when several parts of an `allOf` name one property. */
  #write(nodes: Json[], levels: number, walk: Walk): JsonObject {
    if (walk.room < 0) return {}
    const parts = this.#partsOf(nodes)
    const schema = keywordsOf(Object.assign({}, ...parts))
    const having = (keyword: string) => parts.flatMap((part) => (part[keyword] === undefined ? [] : [part[keyword]]))
    if (having('properties').length > 0) schema.type ??= 'object'
    if ([schema.type].flat().includes('array')) schema.items = {}
    walk.room -= JSON.stringify(schema).length

    const selves = nodes.map((node) => this.#references.resolve(node)).filter(isObject)
    if (levels === 0 || selves.every((self) => walk.above.includes(self))) return schema

    const above = walk.above
    // A subtype includes its base, whose list of subtypes has just led here.
    const alternatives = parts
      .filter((part) => !above.includes(part))
      .map((part) => part.oneOf ?? part.anyOf)
      .findLast(Array.isArray)
    walk.above = [...above, ...selves]
    const within = (inner: Json[]) => this.#write(inner, levels - 1, walk)

    // Always `anyOf`: alternatives overlap in many documents, and do once they are cut.
    if (alternatives?.length) schema.anyOf = alternatives.map((alternative) => within([alternative]))
    const items = having('items').filter(isObject)
    // Beside `prefixItems`, which is dropped, `items` describes only the rest.
    if (items.length > 0 && having('prefixItems').length === 0) schema.items = within(items)
    const extras = having('additionalProperties').at(-1)
    if (isObject(extras)) schema.additionalProperties = within([extras])
    else if (extras === true) schema.additionalProperties = true

    const { properties, required } = this.#propertiesOf(parts)
    if (properties.length > 0) {
      walk.room -= properties.reduce((sum, [name]) => sum + name.length + 4, 0)
      schema.properties = Object.fromEntries(properties.map(([name, inner]) => [name, within(inner)]))
    }
    if (required.length > 0) schema.required = required
    walk.above = above
    return schema
  }

  /** Without those that the API sets, and files, which a model does not have. */
  #propertiesOf(parts: JsonObject[]) {
    const declared = parts.flatMap(({ properties }) => (isObject(properties) ? Object.entries(properties) : []))
    const required = new Set(parts.flatMap(({ required }) => (Array.isArray(required) ? required.map(String) : [])))
    const properties: [string, Json[]][] = []
    for (const [name, entries] of Map.groupBy(declared, ([name]) => name)) {
      const nodes = entries.map(([, node]) => node)
      const said: JsonObject = Object.assign({}, ...this.#partsOf(nodes))
      if (said.readOnly === true) required.delete(name)
      else if (!isFile(said) && !isFile(said.items)) properties.push([name, nodes])
      else if (required.has(name)) throw new Unusable(`it needs a file as "${name}"`)
    }
    return { properties, required: [...required] }
  }

  /** Everything that `$ref` and `allOf` bring together, each once, with the most particular last. */
  #partsOf(nodes: Json[]) {
    const seen = new Set<JsonObject>()
    const gather = (node: Json): JsonObject[] => {
      if (!isObject(node) || seen.has(node)) return []
      seen.add(node)
      const referred = typeof node.$ref === 'string' ? [this.#references.target(node.$ref)] : []
      return [...[...referred, ...(Array.isArray(node.allOf) ? node.allOf : [])].flatMap(gather), node]
    }
    return nodes.flatMap(gather)
  }
}

export const isFile = (schema: Json | undefined) =>
  isObject(schema) &&
  (schema.type === 'file' || schema.format === 'binary' || schema.contentMediaType === 'application/octet-stream')
