/**
 * Turns a document's schemas into ones that every provider accepts: no references, and of bounded size.
 *
 * A schema is written out wherever it is used, and cut only where it holds itself. One that would still be too large
 * keeps as many levels as fit. What is cut accepts anything of its type, so no valid request is ever refused for it.
 */
import type { Json, JsonObject } from '../../../protocol/chat.ts'
import { isObject } from '../../tools/schemas.ts'
import { type Nodes, type Outline, outliner } from './outline.ts'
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
  readonly #outlineOf: (nodes: Nodes) => Outline
  readonly #written = new WeakMap<JsonObject, JsonObject>()

  constructor(references: References) {
    this.#references = references
    this.#outlineOf = outliner(references)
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

  #write(nodes: Nodes, levels: number, walk: Walk): JsonObject {
    if (walk.room < 0) return {}
    const { keywords, size, selves, inside } = this.#outlineOf(nodes)
    const { above } = walk
    walk.room -= size
    if (levels === 0 || selves.every((self) => above.includes(self))) return keywords

    const { alternatives, items, extras, properties, required } = inside()
    // A subtype includes its base, whose list of subtypes has just led here.
    const { list } = alternatives.findLast(({ part }) => !above.includes(part)) ?? {}
    walk.above = [...above, ...selves]
    const within = (inner: Nodes) => this.#write(inner, levels - 1, walk)

    const schema = { ...keywords }
    // Always `anyOf`: alternatives overlap in many documents, and do once they are cut.
    if (list?.length) schema.anyOf = list.map((alternative) => within([alternative]))
    if (items) schema.items = within(items)
    if (isObject(extras)) schema.additionalProperties = within([extras])
    else if (extras === true) schema.additionalProperties = true
    if (properties.length > 0) {
      walk.room -= properties.reduce((sum, [name]) => sum + name.length + 4, 0)
      schema.properties = Object.fromEntries(properties.map(([name, inner]) => [name, within(inner)]))
    }
    if (required.length > 0) schema.required = required
    walk.above = above
    return schema
  }
}
