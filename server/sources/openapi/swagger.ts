/** Says in OpenAPI 3's terms the few things about a request that Swagger 2 says otherwise. */
import type { JsonObject } from '../../../protocol/chat.ts'
import type { Parameter, RequestBody, Serialization } from './shapes.ts'

const delimited: Record<string, string> = { ssv: 'spaceDelimited', pipes: 'pipeDelimited', tsv: 'tabDelimited' }

const serializationOf = ({ collectionFormat = 'csv' }: Parameter): Serialization => ({
  style: delimited[collectionFormat],
  explode: collectionFormat === 'multi',
})

export function upgradeParameters(all: Parameter[], consumes: string[]) {
  const parameters = all
    .filter((it) => it.in !== 'body' && it.in !== 'formData')
    .map((it): Parameter => ({ ...it, ...serializationOf(it), schema: it.schema ?? (it as JsonObject) }))
  return { parameters, requestBody: bodyOf(all, consumes) }
}

function bodyOf(parameters: Parameter[], consumes: string[]): RequestBody | undefined {
  const body = parameters.find((it) => it.in === 'body')
  if (body) {
    const mediaTypes = consumes.length > 0 ? consumes : ['application/json']
    return { ...body, content: Object.fromEntries(mediaTypes.map((type) => [type, { schema: body.schema }])) }
  }
  const fields = parameters.filter((it) => it.in === 'formData')
  if (fields.length === 0) return undefined
  const required = fields.filter((it) => it.required).map(({ name }) => name)
  const schema = { properties: Object.fromEntries(fields.map((it) => [it.name, it as JsonObject])), required }
  const encoding = Object.fromEntries(fields.map((it) => [it.name, serializationOf(it)]))
  const mediaType = consumes.find((type) => /form/.test(type)) ?? 'application/x-www-form-urlencoded'
  return { required: required.length > 0, content: { [mediaType]: { schema, encoding } } }
}

/** Left out, the host and the scheme are those that the document came from. */
export function swaggerServer({ host, basePath, schemes }: JsonObject) {
  const path = typeof basePath === 'string' ? basePath : '/'
  if (typeof host !== 'string') return path
  const isPlain = Array.isArray(schemes) && schemes.includes('http') && !schemes.includes('https')
  return `${isPlain ? 'http' : 'https'}://${host}${path}`
}
