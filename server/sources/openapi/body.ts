import type { JsonObject } from '../../../protocol/chat.ts'
import { isObject } from '../../tools/schemas.ts'
import type { Arguments } from '../api/arguments.ts'
import { brief, Unusable } from '../api/imports/reading.ts'
import type { Body } from '../api/operation.ts'
import { isFile } from './outline.ts'
import { styleOf } from './parameters.ts'
import type { Schemas } from './schemas.ts'
import type { RequestBody } from './shapes.ts'

/** In order of preference. */
const formats: [Body['format'], RegExp][] = [
  ['json', /^application\/json\s*(;|$)/i],
  ['json', /^[\w.-]+\/([\w.-]+\+)?json\s*(;|$)/i],
  ['form', /^application\/x-www-form-urlencoded/i],
  ['multipart', /^multipart\/form-data/i],
  ['json', /^(\*|application)\/\*/],
  ['text', /^text\/(?!xml)[\w.-]+/i],
]

/** An object's fields become arguments of their own, beside the parameters. Any other body is one argument, `body`. */
export function bodyFor(
  { content, required = false, description }: RequestBody,
  schemas: Schemas,
  offered: Arguments,
): Body | undefined {
  const mediaTypes = Object.keys(content)
  const [format, mediaType] =
    formats.flatMap(([format, pattern]) =>
      mediaTypes.filter((it) => pattern.test(it)).map((it) => [format, it] as const),
    )[0] ?? []
  if (mediaTypes.length === 0) return undefined
  if (!format || !mediaType) throw new Unusable(`its body is ${mediaTypes.join(' or ')}, not JSON, a form or text`)

  const media = content[mediaType]
  const schema = schemas.read(media?.schema)
  const isForm = format === 'form' || format === 'multipart'
  if (isFile(schema) || isFile(schema.items) || (format === 'multipart' && !schema.properties && !schema.anyOf)) {
    throw new Unusable('its body is a file')
  }
  const names = Object.keys(isObject(schema.properties) ? schema.properties : {})
  const body = {
    format,
    mediaType: mediaType.includes('*') ? undefined : mediaType,
    styles: Object.fromEntries(
      names.flatMap((name) => {
        const encoding = media?.encoding?.[name]
        return encoding?.style || encoding?.explode !== undefined ? [[name, styleOf(encoding, 'form')]] : []
      }),
    ),
  }

  if (format !== 'text' && hasOnlyFields(schema)) {
    const needed = [schema.required].flat()
    const fields = Object.entries(schema.properties).map(([name, inner]) => [
      name,
      offered.add({ name, schema: inner as JsonObject, required: needed.includes(name) }, 'body'),
    ])
    return { ...body, value: Object.fromEntries(fields) }
  }
  const whole = {
    ...(description && { description: brief(description, 400) }),
    ...(format === 'text' ? { type: 'string' } : { ...schema, ...(isForm && { type: 'object' }) }),
  }
  return { ...body, value: offered.add({ name: 'body', schema: whole, required }, 'request') }
}

/** Nothing is lost by taking it apart: no alternative adds fields, and it is no dictionary. */
function hasOnlyFields(schema: JsonObject): schema is JsonObject & { properties: JsonObject } {
  const { properties, anyOf, additionalProperties } = schema
  const isDictionary = isObject(additionalProperties) && Object.keys(additionalProperties).length > 0
  return isObject(properties) && !isDictionary && ![anyOf].flat().some((it) => isObject(it) && it.properties)
}
