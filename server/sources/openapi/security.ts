import type { JsonObject } from '../../../protocol/chat.ts'
import { own } from '../../../protocol/settings.ts'
import { ConfigFaults, suggest } from '../../config/faults.ts'
import { isObject } from '../../tools/schemas.ts'
import { type Auth, auth } from '../api/auth.ts'
import type { Place } from '../api/operation.ts'
import { at } from '../api/template.ts'
import type { OpenApiSource } from './config.ts'
import type { References } from './references.ts'
import * as shapes from './shapes.ts'

/** Pairs the owner's credentials with the document's security schemes. */
export class Security {
  /** Where the schemes put a key. A parameter in such a place is never the model's to give. */
  readonly keyPlaces: Place[] = []
  readonly #given = new Map<string, Auth>()
  readonly #lacking = new Set<string>()
  readonly #hasOtherProof: boolean

  constructor(document: JsonObject, references: References, source: OpenApiSource) {
    const declared = at(document, 'components.securitySchemes') ?? document.securityDefinitions
    const nodes = isObject(declared) ? declared : {}
    for (const node of Object.values(nodes)) {
      const { type, in: place, name } = shapes.scheme.safeParse(node).data ?? {}
      if (type === 'apiKey' && place && name) this.keyPlaces.push({ in: place, name })
    }
    for (const [name, credential] of Object.entries(source.security)) {
      const scheme = shapes.scheme.safeParse(references.resolve(own(nodes, name))).data
      const made = scheme
        ? authFor(scheme, credential)
        : `The document has no such scheme. ${remedy(name, Object.keys(nodes))}`
      if (typeof made === 'string') throw new ConfigFaults([{ path: ['security', name], message: made }])
      this.#given.set(name, made)
    }
    this.#hasOtherProof = Boolean(source.auth) || Object.keys(source.headers).length > 0
  }

  /** The first alternative that the owner's credentials meet in full. */
  authFor(requirements: shapes.Requirements): Auth[] {
    const alternatives = (requirements ?? []).map((requirement) => Object.keys(requirement))
    const met = alternatives.find((names) => names.length > 0 && names.every((name) => this.#given.has(name)))
    if (met) return met.map((name) => this.#given.get(name) as Auth)
    if (alternatives.every((names) => names.length > 0)) {
      for (const name of alternatives[0] ?? []) if (!this.#given.has(name)) this.#lacking.add(name)
    }
    return []
  }

  /** Such operations stay, since documents often ask for more than their API does. */
  notes() {
    if (this.#lacking.size === 0 || this.#hasOtherProof) return []
    return [
      `Some operations ask for a credential, and are sent with none. Add under "security": ${[...this.#lacking].join(', ')}.`,
    ]
  }
}

const remedy = (name: string, known: string[]) => (known.length > 0 ? suggest(name, known) : 'Use "auth" instead.')

/** Or what is wrong. */
function authFor(
  { type, scheme = '', name, in: place }: shapes.Scheme,
  credential: OpenApiSource['security'][string],
): Auth | string {
  const isBasic = type === 'basic' || scheme.toLowerCase() === 'basic'
  if (typeof credential !== 'string') {
    return isBasic ? { type: 'basic', ...credential } : 'This scheme takes one key or token. Write it as text.'
  }
  if (isBasic) return 'This scheme takes "username" and "password".'
  if (type === 'oauth2' || type === 'openIdConnect' || scheme.toLowerCase() === 'bearer')
    return { type: 'bearer', token: credential }
  const key = type === 'apiKey' && auth.safeParse({ type: place, name, key: credential }).data
  return key || `The scheme ${scheme || type} cannot be used. Remove this, and use "auth" or "headers".`
}
