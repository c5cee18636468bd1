/** A placeholder is text, also where a tool's schema has a number. */
import type { Json, JsonObject } from '../../protocol/chat.ts'
import { isObject, nodesOf, resolve } from '../tools/schemas.ts'

export const choicesOf = (node: JsonObject) => [node.enum ?? [], node.const ?? []].flat()

/** Providers want all choices to be of the declared type, so beside a placeholder all become text. */
export function offerAsText(node: JsonObject) {
  node.enum = choicesOf(node).map((choice) => (typeof choice === 'number' ? `${choice}` : choice))
  const types = [node.type ?? []].flat().map((type) => (type === 'integer' || type === 'number' ? 'string' : type))
  if (types.length > 0) node.type = types.length > 1 ? [...new Set(types)] : (types[0] as Json)
  delete node.const
  delete node.format
}

/** Whether the text of this number, given as the argument `name`, must become the number again. */
export function wantsNumber(schema: JsonObject, name: string, number: number) {
  const nodes = nodesOf(schema)
    .map(({ properties }) => isObject(properties) && properties[name])
    .filter(isObject)
    .flatMap((argument) => nodesOf(argument))
    .flatMap((node) => [node, typeof node.$ref === 'string' && resolve(schema, node.$ref)].filter(isObject))
  if (nodes.flatMap(choicesOf).includes(number)) return true
  const types = nodes.flatMap(({ type }) => type)
  return !types.includes('string') && (types.includes('number') || types.includes('integer'))
}
