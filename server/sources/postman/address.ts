import { hasFixedHost, isAddress, originOf, withoutEndSlash } from '../api/address.ts'
import { fault, Unusable } from '../api/imports/reading.ts'
import type { PostmanSource } from './config.ts'
import type { Url } from './shapes.ts'
import type { Variables } from './variables.ts'

/** A saved address, cut after what stands for its host: `{{baseUrl}}` or `https://api.example.com`. */
export function partsOf({ raw, protocol, host, port, path }: Url) {
  const assembled =
    host && `${protocol && `${protocol}://`}${host}${port && `:${port}`}/${path?.replace(/^\//, '') ?? ''}`
  const [, root = '', rest = ''] = /^((?:[^/?#]*:\/\/)?[^/?#]*)(.*)$/s.exec(raw.trim() || assembled || '') ?? []
  // A variable that ends in a slash is followed by the path at once.
  const [, variable, start] = /^(\{\{[^{}]+\}\})(\w[^.:]*)$/.exec(root) ?? []
  return variable ? { root: variable, rest: `/${start}${rest}` } : { root, rest }
}

export interface Root {
  root: string
  variables: Variables
}

function addressOf({ root, variables }: Root) {
  const text = withoutEndSlash(variables.resolve(root))
  const url = text.includes('://') ? text : `https://${text}`
  return hasFixedHost(url) && !/[?#]|\{\{/.test(url) ? url : undefined
}

/**
 * Gives the address that stands for a request's root. One source speaks to one origin, so that no credential goes to
 * another: the one that most requests use, in place of which the owner may name a `baseUrl`.
 */
export function baseUrls(all: Root[], { baseUrl, document, variables }: PostmanSource) {
  const [[usual] = []] = [...Map.groupBy(all, ({ root }) => root).values()].sort((a, b) => b.length - a.length)
  const declared = usual && addressOf(usual)
  const base = baseUrl ?? declared
  if (usual && !base) {
    throw fault('baseUrl', 'The collection does not say where the API is. Add "baseUrl: https://api.example.com".')
  }
  // A fetched collection can change at any time, and must not be able to send credentials elsewhere.
  const named = [baseUrl, document, ...Object.values(variables)].map(originOf)
  if (base && isAddress(document) && !named.includes(originOf(base))) {
    throw fault('baseUrl', `The collection puts the API on another origin. If that is right, add "baseUrl: ${base}".`)
  }

  return (root: Root) => {
    const url = addressOf(root)
    if (baseUrl && (root.root === usual?.root || (url && url === declared))) return baseUrl
    if (url && originOf(url) === originOf(base)) return url
    throw new Unusable(`it goes to another host (${originOf(url) ?? 'not named in full'}), which needs its own source`)
  }
}
