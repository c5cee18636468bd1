import type { Json, JsonObject } from '../../../../protocol/chat.ts'
import { declares } from '../../../tools/schemas.ts'
import { placeOf } from '../auth.ts'
import { hasFields } from '../json.ts'
import { argumentsOf, headerFields, isSame, type Operation, withFields } from '../operation.ts'
import { fillValue, hole, placeholdersIn } from '../template.ts'
import type { ImportSource } from './config.ts'
import { Unusable } from './reading.ts'

/**
 * Lays what the owner has fixed over an imported operation, which takes those parameters from the model.
 * Every name that the operation has is added to `found`.
 */
export function withFixed(operation: Operation, source: ImportSource, fixed: JsonObject, found: Set<string>) {
  const names = Object.keys(fixed)
  const fixedAs = (isIt: (name: string) => boolean): Json | undefined => {
    const name = names.find(isIt)
    if (name === undefined) return undefined
    found.add(name)
    return fixed[name]
  }
  // A parameter is found by its name in the request, or else by its name as an argument.
  const byArgument = (template: Json) =>
    fillValue(template, (argument) => fixedAs((name) => name === argument) ?? hole(argument)) ?? null
  const inBody = (value: Json): Json => {
    if (Array.isArray(value)) return value.map(inBody)
    if (!hasFields(value)) return byArgument(value)
    return Object.fromEntries(
      Object.entries(value).map(([key, it]) => [key, fixedAs((name) => name === key) ?? inBody(it)]),
    )
  }

  const auth = source.auth && operation.auth.length === 0 ? [source.auth] : operation.auth
  const proofs = auth.filter(({ type }) => type !== 'none').map(placeOf)
  const fields = operation.fields
    .filter((field) => !proofs.some((proof) => isSame(proof, field)))
    .map((field) => ({
      ...field,
      value: fixedAs((name) => isSame(field, { ...field, name })) ?? byArgument(field.value),
    }))
  // The claims in `baseUrl`.
  const inBase = placeholdersIn(source.baseUrl ?? '').map((name) => ({ in: 'path', name, value: hole(name) }) as const)

  const result: Operation = {
    ...operation,
    auth,
    fields: withFields(fields, [...inBase, ...headerFields(source.headers)]),
    body: operation.body && { ...operation.body, value: inBody(operation.body.value) },
    reserved: names,
  }
  for (const { name: argument, schema } of argumentsOf(result)) {
    const buried = names.find((name) => declares(schema, name))
    if (!buried) continue
    found.add(buried)
    throw new Unusable(`"${buried}" is fixed, but lies inside "${argument}", where the model would give it`)
  }
  return result
}
