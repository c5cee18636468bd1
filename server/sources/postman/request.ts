import { unescape as decode } from 'node:querystring'
import { headerName } from '../../config/values.ts'
import { splitAddress } from '../api/address.ts'
import { placeOf } from '../api/auth.ts'
import { methodOf, Unusable } from '../api/imports/reading.ts'
import { type Field, headerFields, isSame, type Operation, steersRequest } from '../api/operation.ts'
import { hole, placeholdersIn } from '../api/template.ts'
import { partsOf } from './address.ts'
import { authFor } from './auth.ts'
import { bodyFor } from './body.ts'
import type { PostmanSource } from './config.ts'
import { Inputs } from './inputs.ts'
import type { Request } from './shapes.ts'
import type { Variables } from './variables.ts'

export function operationFor(
  request: Request,
  base: string,
  variables: Variables,
  source: PostmanSource,
): Omit<Operation, 'description'> {
  const method = methodOf(request.method)
  const inputs = new Inputs(variables, source.variables)
  // The owner's credentials take the place of the collection's, whose variables then need no value.
  const auth = source.auth ? [source.auth] : authFor(request.auth, variables)
  const taken = [...auth.filter(({ type }) => type !== 'none').map(placeOf), ...headerFields(source.headers)]
  const isFree = (place: Field['in'], name: string) => !taken.some((it) => isSame(it, { in: place, name }))

  const address = splitAddress(partsOf(request.url).rest.replace(/\/:([\w-]+)/g, (_, name) => `/${hole(`:${name}`)}`))
  // A variable with a value is the owner's text, and may hold several segments.
  const path = variables.resolve(address.url)
  const inPath = [...new Set(placeholdersIn(path))].map((name): Field => {
    if (!name.startsWith(':')) return { in: 'path', name, value: inputs.text(hole(name)) }
    const saved = request.url.variable.find(({ key }) => key === name.slice(1))
    return { in: 'path', name, value: inputs.value({ value: '', ...saved, name: name.slice(1) }, 'path', 'required') }
  })

  const query =
    request.url.query.length > 0
      ? request.url.query.map((pair) => ({ ...pair, name: decode(pair.key), value: decode(pair.value) }))
      : address.fields.filter((field) => field.in === 'query').map((field) => ({ ...field, on: true }))
  const inQuery = query
    .filter(({ name, on }) => isFree('query', name) && (on || !query.some((other) => other.on && other.name === name)))
    .flatMap((saved): Field[] => {
      const value = saved.on ? inputs.value(saved, 'query', 'as saved') : inputs.spare(saved)
      return value === undefined ? [] : [{ in: 'query', name: variables.resolve(saved.name), value }]
    })

  const body = request.body && !request.body.disabled && method !== 'GET' ? bodyFor(request.body, inputs) : undefined
  const inHeaders = request.header
    .filter(({ key, on }) => on && isFree('header', key) && !steersRequest(key))
    // That of a form is made with the form.
    .filter(({ key }) => body?.format === 'json' || key.toLowerCase() !== 'content-type')
    .map(({ key, value }): Field => {
      if (!headerName.safeParse(key).success) throw new Unusable(`"${key}" is no header name`)
      return { in: 'header', name: key, value: inputs.text(value) }
    })

  return {
    method,
    url: base + path,
    fields: [...inPath, ...inQuery, ...inHeaders],
    body,
    arguments: inputs.offered.list,
    auth,
  }
}
