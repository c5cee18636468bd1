import type { Json, JsonObject } from '../../../protocol/chat.ts'
import { isObject } from '../../tools/schemas.ts'
import { Unusable } from '../api/imports/reading.ts'
import { keywordsOf } from './keywords.ts'
import type { References } from './references.ts'

/** Schemas that all describe one value, as when several parts of an `allOf` name one property. */
export type Nodes = Json[]

/** What a document says of one value, one level deep. */
export interface Outline {
  /** Those that hold no other schema. */
  keywords: JsonObject
  /** Of the keywords, in characters of JSON. */
  size: number
  /** What its references stand for. */
  selves: JsonObject[]
  /** Read when it is first asked for, so that a fault in what is cut anyway skips no operation. */
  inside(): Inside
}

interface Inside {
  /** Each list of alternatives, with the part that has it. The most particular is last. */
  alternatives: { part: JsonObject; list: Json[] }[]
  items?: Nodes
  extras?: Json
  properties: [name: string, nodes: Nodes][]
  required: string[]
}

/** Reads each schema once, since it is written out wherever it is used, and again at each attempt to make it fit. */
export function outliner(references: References) {
  const known = new Map<Json, Outline>()
  return (nodes: Nodes) => {
    const key = nodes.length === 1 ? (nodes[0] as Json) : nodes
    const outline = known.get(key) ?? outlineOf(nodes, references)
    known.set(key, outline)
    return outline
  }
}

function outlineOf(nodes: Nodes, references: References): Outline {
  const parts = partsOf(nodes, references)
  const keywords = keywordsOf(Object.assign({}, ...parts))
  if (valuesOf('properties', parts).length > 0) keywords.type ??= 'object'
  if ([keywords.type].flat().includes('array')) keywords.items = {}
  let inside: Inside | undefined
  return {
    keywords,
    size: JSON.stringify(keywords).length,
    selves: nodes.map((node) => references.resolve(node)).filter(isObject),
    inside() {
      inside ??= insideOf(parts, references)
      return inside
    },
  }
}

function insideOf(parts: JsonObject[], references: References): Inside {
  const items = valuesOf('items', parts).filter(isObject)
  return {
    alternatives: parts.flatMap((part) => {
      const list = part.oneOf ?? part.anyOf
      return Array.isArray(list) ? { part, list } : []
    }),
    // Beside `prefixItems`, which is dropped, `items` describes only the rest.
    items: items.length > 0 && valuesOf('prefixItems', parts).length === 0 ? items : undefined,
    extras: valuesOf('additionalProperties', parts).at(-1),
    ...propertiesOf(parts, references),
  }
}

/** Without those that the API sets, and files, which a model does not have. */
function propertiesOf(parts: JsonObject[], references: References) {
  const declared = parts.flatMap(({ properties }) => (isObject(properties) ? Object.entries(properties) : []))
  const required = new Set(parts.flatMap(({ required }) => (Array.isArray(required) ? required.map(String) : [])))
  const properties: Inside['properties'] = []
  for (const [name, entries] of Map.groupBy(declared, ([name]) => name)) {
    const nodes = entries.map(([, node]) => node)
    const said: JsonObject = Object.assign({}, ...partsOf(nodes, references))
    if (said.readOnly === true) required.delete(name)
    else if (!isFile(said) && !isFile(said.items)) properties.push([name, nodes])
    else if (required.has(name)) throw new Unusable(`it needs a file as "${name}"`)
  }
  return { properties, required: [...required] }
}

/** Everything that `$ref` and `allOf` bring together, each once, with the most particular last. */
function partsOf(nodes: Nodes, references: References) {
  const seen = new Set<JsonObject>()
  const parts: JsonObject[] = []
  function gather(node: Json) {
    if (!isObject(node) || seen.has(node)) return
    seen.add(node)
    if (typeof node.$ref === 'string') gather(references.target(node.$ref))
    if (Array.isArray(node.allOf)) node.allOf.forEach(gather)
    parts.push(node)
  }
  nodes.forEach(gather)
  return parts
}

const valuesOf = (keyword: string, parts: JsonObject[]) =>
  parts.map((part) => part[keyword]).filter((value) => value !== undefined)

export const isFile = (schema: Json | undefined) =>
  isObject(schema) &&
  (schema.type === 'file' || schema.format === 'binary' || schema.contentMediaType === 'application/octet-stream')
