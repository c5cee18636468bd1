import { own } from '../../../protocol/settings.ts'
import { hasFixedHost, isAddress, originOf, withoutEndSlash } from '../api/address.ts'
import { fault, Unusable } from '../api/imports/reading.ts'
import type { OpenApiSource } from './config.ts'
import type { Servers } from './shapes.ts'

function firstOf(servers: Servers, relativeTo?: string) {
  const { url = '/', variables } = servers?.[0] ?? {}
  const filled = url.replace(/\{([^{}]+)\}/g, (whole, name) => own(variables ?? {}, name)?.default ?? whole)
  const href = filled.includes('{') ? undefined : URL.parse(filled, relativeTo)?.href
  return href && hasFixedHost(href) ? withoutEndSlash(href) : undefined
}

/** Gives the address that an operation's path is added to. One source speaks to one origin, which the owner chose. */
export function baseUrls(servers: Servers, { baseUrl, document }: OpenApiSource) {
  const from = isAddress(document) ? document : undefined
  const declared = firstOf(servers, from)
  const base = baseUrl ?? declared
  if (!base)
    throw fault('baseUrl', 'The document does not say where the API is. Add "baseUrl: https://api.example.com".')
  // A fetched document can change at any time, and must not be able to send credentials elsewhere.
  if (!baseUrl && from && originOf(base) !== originOf(from)) {
    throw fault('baseUrl', `The document puts the API on another origin. If that is right, add "baseUrl: ${base}".`)
  }

  return (servers: Servers) => {
    if (!servers?.length) return base
    const url = firstOf(servers, declared ?? base)
    if (url === declared) return base
    if (url && [originOf(declared), originOf(base)].includes(originOf(url)))
      return withoutEndSlash(originOf(base) + new URL(url).pathname)
    throw new Unusable(
      `it is served by another host (${originOf(url) ?? 'not named in full'}), which needs its own source`,
    )
  }
}
