import type { JsonObject } from '../../../protocol/chat.ts'
import { ConfigFaults } from '../../config/faults.ts'
import { isObject } from '../../tools/schemas.ts'
import { readDocument } from '../api/imports/document.ts'
import { brief, type Entry, fault, type Reading, shaped, strays, wordsIn } from '../api/imports/reading.ts'
import { placeholdersIn } from '../api/template.ts'
import { baseUrls, partsOf } from './address.ts'
import type { PostmanSource } from './config.ts'
import { operationFor } from './request.ts'
import * as shapes from './shapes.ts'
import { secretsAmong, type Variable, Variables } from './variables.ts'

/** An item, with what it inherits from the folders around it. */
interface Saved {
  /** Those of its folders, then its own. */
  names: string[]
  description?: string
  variables: Variable[]
  auth: shapes.PostmanAuth
  request?: unknown
}

export async function readEnvironment({ environment }: PostmanSource, folder: string): Promise<Variable[]> {
  if (!environment) return []
  const { values } = await readDocument('environment', folder, environment)
  const variables = values && shapes.pairs.safeParse(values).data
  if (!variables) throw fault('environment', 'This is not a Postman environment. Export one, and name that file.')
  return variables
}

export function readCollection(document: JsonObject, environment: Variable[], source: PostmanSource): Reading {
  // Postman's own API wraps it.
  const collection = isObject(document.collection) ? document.collection : document
  if (!Array.isArray(collection.item)) {
    const remedy = document.paths ? 'Write "type: openapi".' : 'Export it as "Collection v2.1".'
    throw fault('document', `This is not a Postman collection of version 2. ${remedy}`)
  }
  refuseStrayVariables(collection, environment, source)
  const overrides = [
    ...environment.filter(({ value }) => value),
    // Emptied, such a variable is an argument, which is then fixed like any other.
    ...Object.keys(source.parameters).map((key) => ({ key, value: '' })),
    ...Object.entries(source.variables).map(([key, value]) => ({ key, value })),
  ]
  const requests = flatten(collection, { names: [], variables: [], auth: undefined })
  // Most requests have no variables of their own, and share their folder's.
  const scopes = [...new Set(requests.map(({ variables }) => variables))]
  const seenIn = new Map(scopes.map((scope) => [scope, new Variables([...scope, ...overrides])]))
  const all = requests.map((saved) => ({ saved, variables: seenIn.get(saved.variables) as Variables }))
  const baseUrlOf = baseUrls(
    all.flatMap(({ saved, variables }) => {
      const request = shapes.request.safeParse(saved.request).data
      return request ? { root: partsOf(request.url).root, variables } : []
    }),
    source,
  )

  const entries = all.map(({ saved, variables }): Entry => {
    const title = saved.names.at(-1) ?? 'Request'
    const place = saved.names.join(' / ')
    return {
      name: wordsIn(title.toLowerCase()).join('_') || 'request',
      place: saved.names.slice(0, -1).join(' / ') || 'top',
      read() {
        const request = shaped(shapes.request, saved.request, 'it')
        const base = baseUrlOf({ root: partsOf(request.url).root, variables })
        const auth = request.auth?.type === 'inherit' ? saved.auth : (request.auth ?? saved.auth)
        return {
          ...operationFor({ ...request, auth }, base, variables, source),
          title: brief(title, 80),
          description: brief(`${place}\n${request.description ?? saved.description ?? ''}`, 1_000) || title,
        }
      },
    }
  })
  return { entries, secrets: secretsAmong([...new Set(scopes.flat()), ...overrides]) }
}

/** A misspelt name would leave the real variable, perhaps a customer's id, as saved or for the model to set. */
function refuseStrayVariables(collection: JsonObject, environment: Variable[], { variables }: PostmanSource) {
  const used = new Set(placeholdersIn([collection, variables, environment.map(({ value }) => value)]))
  const faults = strays(['variables'], Object.keys(variables), used, 'The collection uses no such variable.')
  if (faults.length > 0) throw new ConfigFaults(faults)
}

function flatten(node: unknown, around: Saved): Saved[] {
  const item = shapes.item.safeParse(node).data
  if (!item) return []
  const saved: Saved = {
    names: item.name ? [...around.names, item.name] : around.names,
    description: item.description,
    variables: item.variable.length > 0 ? [...around.variables, ...item.variable] : around.variables,
    auth: item.auth && item.auth.type !== 'inherit' ? item.auth : around.auth,
    request: item.request,
  }
  return item.item ? item.item.flatMap((inner) => flatten(inner, saved)) : [saved]
}
