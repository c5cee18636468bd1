import { unescape as decode } from 'node:querystring'
import type { Field } from './operation.ts'
import { hole, placeholdersIn } from './template.ts'

export const isAddress = (place: string) => /^https?:\/\//i.test(place)

export const originOf = (url = '') => URL.parse(url)?.origin

export const withoutEndSlash = (url: string) => url.replace(/\/+$/, '')

/** A full web address with nothing to fill in, and no password, before its path. */
export const hasFixedHost = (url: string) => /^https?:\/\/[^/\\?#{}@\s]+([/?#]|$)/i.test(url) && URL.canParse(url)

/** Takes apart an address with holes, so that each is filled by the rules of the part that it is in. */
export function splitAddress(address: string) {
  const [, url = '', query = ''] = /^([^?#]*)(?:\?([^#]*))?/.exec(address) ?? []
  const inPath = [...new Set(placeholdersIn(url))].map((name): Field => ({ in: 'path', name, value: hole(name) }))
  const inQuery = (query.match(/[^&]+/g) ?? []).map((pair): Field => {
    const [name = '', ...value] = pair.split('=').map((part) => decode(part.replaceAll('+', ' ')))
    return { in: 'query', name, value: value.join('=') }
  })
  return { url, fields: [...inPath, ...inQuery] }
}
