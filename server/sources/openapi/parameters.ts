import type { JsonObject } from '../../../protocol/chat.ts'
import { headerName } from '../../config/values.ts'
import type { Arguments } from '../api/arguments.ts'
import { brief, Unusable } from '../api/imports/reading.ts'
import { type Field, steersRequest } from '../api/operation.ts'
import type { Style } from '../api/styles.ts'
import type { Schemas } from './schemas.ts'
import type { Parameter, Serialization } from './shapes.ts'

export function styleOf({ style, explode }: Serialization, usual: 'simple' | 'form'): Style {
  const name = style ?? usual
  return { name, explode: explode ?? name === 'form' }
}

/** The field that a parameter fills with a new argument, unless it is one that a model must not give. */
export function fieldsFor(parameter: Parameter, schemas: Schemas, offered: Arguments): Field[] {
  const { name, in: place, content } = parameter
  if (place === 'body' || place === 'formData') throw new Unusable(`"in: ${place}" is Swagger 2, not OpenAPI 3`)
  if (place === 'header' && (steersRequest(name) || /^(accept|content-type|authorization|cookie)$/i.test(name)))
    return []
  if (place === 'header' && !headerName.safeParse(name).success) throw new Unusable(`"${name}" is no header name`)

  const [mediaType = '', media] = Object.entries(content ?? {})[0] ?? []
  const schema = { ...schemas.read(parameter.schema ?? media?.schema ?? { type: 'string' }) }
  if (parameter.description) schema.description = brief(parameter.description, 400)
  const style = /json/.test(mediaType)
    ? { name: 'json', explode: false }
    : styleOf(parameter, place === 'path' || place === 'header' ? 'simple' : 'form')
  const required = place === 'path' || parameter.required === true
  return [{ in: place, name, style, value: offered.add({ name, schema: outsideJson(schema), required }, place) }]
}

function outsideJson(schema: JsonObject): JsonObject {
  // As a JSON number, a 64-bit id would lose its last digits. In an address, both spellings are the same.
  if (schema.type === 'integer' && schema.format === 'int64' && !schema.enum) {
    return { ...schema, type: ['integer', 'string'], pattern: '^-?[0-9]{16,19}$' }
  }
  // Its keys can become parameters of their own.
  return schema.properties ? { additionalProperties: false, ...schema } : schema
}
