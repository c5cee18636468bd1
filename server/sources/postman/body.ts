import type { Json } from '../../../protocol/chat.ts'
import { isObject } from '../../tools/schemas.ts'
import { Unusable } from '../api/imports/reading.ts'
import { parseExactly } from '../api/json.ts'
import type { Body } from '../api/operation.ts'
import { hasVariables, type Inputs } from './inputs.ts'
import type { Pair, PostmanBody } from './shapes.ts'

/** The examples in a body are never sent: a change would write them over real data. */
export function bodyFor(body: PostmanBody, inputs: Inputs): Body | undefined {
  switch (body.mode) {
    case 'raw':
      return body.raw.trim() ? { format: 'json', value: jsonFor(body.raw, inputs) } : undefined
    case 'urlencoded':
      return { format: 'form', value: formFor(body.urlencoded, inputs) }
    case 'formdata':
      if (body.formdata.some(({ type, on }) => type === 'file' && on)) throw new Unusable('it sends a file')
      return {
        format: 'multipart',
        value: formFor(
          body.formdata.filter(({ type }) => type !== 'file'),
          inputs,
        ),
      }
    case 'graphql': {
      const query = fixedQuery(body.graphql?.query ?? '', inputs)
      return { format: 'json', value: { query, variables: jsonFor(body.graphql?.variables.trim() || '{}', inputs) } }
    }
    case 'file':
      throw new Unusable('it sends a file')
    default:
      return undefined
  }
}

const formFor = (pairs: Pair[], inputs: Inputs) =>
  Object.fromEntries(
    pairs
      .filter(({ on }) => on)
      .map(({ key, ...pair }) => [key, inputs.value({ name: key, ...pair }, 'body', 'optional')]),
  )

const graphQl = /^\s*((query|mutation)\b[^{]*\{|\{(?!\{))/

/** What a GraphQL request does is in its query, as another's is in its address. */
function fixedQuery(saved: string, inputs: Inputs) {
  const query = inputs.variables.resolve(saved)
  if (!hasVariables(query)) return query
  throw new Unusable("a value would become part of its query. Use GraphQL's own variables")
}

/** A string, a comment, or a variable that stands without quotes. */
const tokens = /"(?:[^"\\]|\\.)*"|\/\/.*|\/\*[\s\S]*?\*\/|\{\{[^{}"]+\}\}/g

/** The saved text is parsed before any value is in it, so that none can become structure. */
function jsonFor(raw: string, inputs: Inputs): Json {
  const untyped = new Set<string>()
  const json = raw.replace(tokens, (token) => {
    if (token.startsWith('"')) return token
    if (token.startsWith('/')) return ''
    untyped.add(token)
    return JSON.stringify(token)
  })

  function template(value: Json, name: string, isTop = false): Json {
    if (typeof value === 'string' && untyped.has(value)) {
      const filled = inputs.text(value, {})
      return parseExactly(filled) ?? filled
    }
    if (isTop && isObject(value) && typeof value.query === 'string' && graphQl.test(value.query)) {
      return { query: fixedQuery(value.query, inputs), variables: template(value.variables ?? {}, 'variables', true) }
    }
    if (isObject(value) && (isTop || hasVariables(value))) {
      return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, template(inner, key)]))
    }
    if (Array.isArray(value) && hasVariables(value)) return value.map((item) => template(item, name))
    return inputs.value({ name, value }, 'body', isTop ? 'required' : 'optional')
  }
  return template(parse(json), 'body', true)
}

function parse(json: string): Json {
  try {
    return JSON.parse(json)
  } catch {
    throw new Unusable('its body is not JSON or a form')
  }
}
