import { limits } from '../../protocol/limits.ts'

const secretName =
  /(token|secret|pass(word|wd)?|pwd|auth(orization)?|session(_?id)?|sid|sig(nature)?|key|code|otp|jwt|credentials?|nonce)$/i
const secretRoute = /(\/[\w-]*(?:token|reset|invite|invitation|verify|confirm|activate|magic)[\w-]*\/)([\w.=~-]{16,})/gi
export const parameter = /([?&#;])([^?&#;=]+)=([^&#;]+)/g
/** As in `/join?7d1c…`, and not in `Order #7d1c…`. */
export const namelessParameter = /(?<=[\w/][?&#])[\w-]+(?![\w=-])/g
const uuid = /[\da-f]{8}(-[\da-f]{4}){4}/i
/** The digits of an escape such as `%20` are not a part of one. */
const longRun = /(?<!%\w?)[a-z\d]{16,}/gi
const word = /[\w.-]{22,}/g

/** Gives what stands in for a secret. */
export type Marker = (secret: string) => string

/** The salt stays in the tab. Marks differ as their secrets do: a call bound to `?code=A` must not run on `?code=B`. */
export function saltedMarker(salt: string): Marker {
  return (secret) => `hidden-${hash(salt + secret)}`
}

/** This page's address as it may leave the page. */
export function publicAddress(mark: Marker) {
  const { protocol, host, pathname, search, hash: fragment } = location
  const address = `${protocol}//${host}${hideSecrets(pathname + search + fragment, mark)}`
  return address.length > limits.url ? address.slice(0, limits.url - 20) + mark(address) : address
}

/** Also hides the parameters that may be an id or a token: nothing tells `?id=7d1c…` of an order from a sign-in's. */
export const hideSecrets = (address: string, mark: Marker) =>
  hideTokens(
    address
      .replace(parameter, (pair, joint, name, value) => (isOpaque(value) ? `${joint}${name}=${mark(value)}` : pair))
      .replace(namelessParameter, (value) => (isOpaque(value) ? mark(value) : value)),
    mark,
  )

export const hasToken = (address: string) => hideTokens(address, () => '') !== address

/** What is a secret by its name, its route or its looks. */
const hideTokens = (address: string, mark: Marker) =>
  address
    .replace(parameter, (pair, joint, name, value) => (isSecret(name, value) ? `${joint}${name}=${mark(value)}` : pair))
    .replace(secretRoute, (_, route, secret) => route + mark(secret))
    .replace(word, (text) => (looksRandom(text) ? mark(text) : text))

/** A value may be an address with secrets of its own, as in `?next=%2Fjoin%3Fcode%3D1`. */
function isSecret(name: string, value: string) {
  const innerNames = value.split(/=|%(?:25)*3D/i).slice(0, -1)
  return [name, ...innerNames].some((candidate) => secretName.test(candidate))
}

const isOpaque = (value: string) => uuid.test(value) || value.match(longRun)?.some((run) => /\d/.test(run))

/** Digests, keys and JWTs, but not the slugs and UUIDs of a path, which the agent needs. */
function looksRandom(text: string) {
  const caseChanges = text.match(/[a-z\d][A-Z]/g)?.length ?? 0
  return /\d/.test(text) && (/[a-z\d]{32}/i.test(text) || (/[a-z]/.test(text) && caseChanges >= 3))
}

/** FNV-1a. */
function hash(text: string) {
  let sum = 0x811c9dc5
  for (let index = 0; index < text.length; index++) sum = Math.imul(sum ^ text.charCodeAt(index), 0x01000193)
  return (sum >>> 0).toString(36)
}
