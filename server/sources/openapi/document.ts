import type { Json, JsonObject } from '../../../protocol/chat.ts'
import { isObject } from '../../tools/schemas.ts'
import { splitAddress } from '../api/address.ts'
import { Arguments } from '../api/arguments.ts'
import { brief, type Entry, fault, methodOf, type Reading, shaped, Unusable, wordsIn } from '../api/imports/reading.ts'
import { isSame, type Operation, withFields } from '../api/operation.ts'
import { hole, placeholdersIn } from '../api/template.ts'
import { bodyFor } from './body.ts'
import type { OpenApiSource } from './config.ts'
import { fieldsFor } from './parameters.ts'
import { References } from './references.ts'
import { Schemas } from './schemas.ts'
import { Security } from './security.ts'
import { baseUrls } from './servers.ts'
import * as shapes from './shapes.ts'
import { swaggerServer, upgradeParameters } from './swagger.ts'

const verbs = /^(get|put|post|delete|options|head|patch|trace|query)$/i

export function readOpenApi(document: JsonObject, source: OpenApiSource): Reading {
  const isSwagger = /^2(\.|$)/.test(String(document.swagger))
  if (!isSwagger && !/^3(\.|$)/.test(String(document.openapi))) {
    const remedy = document.item ? 'Write "type: postman".' : 'It must say "openapi: 3.x" or "swagger: 2.0" at its top.'
    throw fault('document', `This is not an OpenAPI document. ${remedy}`)
  }
  const references = new References(document)
  const schemas = new Schemas(references)
  const security = new Security(document, references, source)
  const servers = isSwagger ? [{ url: swaggerServer(document) }] : shapes.servers.safeParse(document.servers).data
  const baseUrlOf = baseUrls(servers, source)

  function read(path: string, verb: string, item: JsonObject): Operation {
    const method = methodOf(verb)
    // Added to a bare host, anything else could change that host.
    if (!path.startsWith('/')) throw new Unusable('its path does not start with /')
    const shared = shaped(shapes.pathItem, item, 'its path')
    const said = shaped(shapes.operation, item[verb], 'it')

    const listed = [shared, said]
      .flatMap(({ parameters }) => parameters ?? [])
      .map((node) => shaped(shapes.parameter, references.resolve(node), 'a parameter'))
    const declared = [...new Map(listed.map((it) => [`${it.in} ${it.name}`, it])).values()]
    const { parameters, requestBody } = isSwagger
      ? upgradeParameters(declared, said.consumes ?? [document.consumes ?? []].flat().map(String))
      : {
          parameters: declared,
          requestBody: said.requestBody
            ? shaped(shapes.requestBody, references.resolve(said.requestBody), 'its body')
            : undefined,
        }
    if (method === 'GET' && requestBody?.required) throw new Unusable('a GET cannot have a body')

    const address = splitAddress(path.replace(/\{+([^{}]+)\}+/g, (_, name) => hole(name)))
    // Documents forget to declare what their paths hold.
    const undeclared = address.fields
      .flatMap((field) => placeholdersIn(field.value).map((name) => ({ in: field.in, name, required: true })))
      .filter((it) => !parameters.some(({ in: place, name }) => place === it.in && name === it.name))
    const offered = new Arguments()
    const fields = [...undeclared, ...parameters]
      .filter((it) => it.in !== 'path' || address.url.includes(hole(it.name)))
      .filter((it) => !security.keyPlaces.some((place) => isSame(place, it)))
      .flatMap((parameter) => fieldsFor(parameter, schemas, offered))
    const written = address.fields.filter(({ value }) => placeholdersIn(value).length === 0)

    const words = [...new Set([said.deprecated && 'Deprecated.', said.summary, said.description].filter(Boolean))]
    return {
      title: said.summary && brief(said.summary, 80),
      description: brief(words.join('\n'), 1_000) || `${method} ${path}`,
      method,
      url: baseUrlOf(said.servers ?? shared.servers) + address.url,
      fields: withFields(fields, written),
      body: requestBody && method !== 'GET' ? bodyFor(requestBody, schemas, offered) : undefined,
      arguments: offered.list,
      auth: security.authFor(said.security ?? shapes.requirements.safeParse(document.security).data),
    }
  }

  const notes: string[] = []
  function entriesAt(path: string, node: Json): Entry[] {
    try {
      const item = references.resolve(node)
      if (!isObject(item)) return []
      return Object.keys(item)
        .filter((key) => verbs.test(key))
        .map((verb) => ({
          name: nameOf(item[verb], verb, path),
          place: `${verb.toUpperCase()} ${path}`,
          read: () => read(path, verb, item),
        }))
    } catch (error) {
      notes.push(`${path} is skipped: ${(error as Unusable).message}.`)
      return []
    }
  }

  const paths = Object.entries(isObject(document.paths) ? document.paths : {}).filter(([key]) => !key.startsWith('x-'))
  return {
    entries: paths.flatMap(([path, node]) => entriesAt(path, node)),
    notes: () => [...notes, ...security.notes()],
    secrets: [],
  }
}

/** Without an `operationId`, `GET /orders/{id}` is `get_orders_id`. */
function nameOf(operation: Json | undefined, verb: string, path: string) {
  const id = isObject(operation) && typeof operation.operationId === 'string' && operation.operationId.trim()
  return id || [verb.toLowerCase(), ...wordsIn(path)].join('_')
}
