import { limits } from '../../protocol/limits.ts'

const secretName =
  /(token|secret|pass(word|wd)?|pwd|auth(orization)?|session(_?id)?|sid|sig(nature)?|key|code|otp|jwt|credentials?|nonce)$/i
const secretRoute = /(\/[\w-]*(?:token|reset|invite|invitation|verify|confirm|activate|magic)[\w-]*\/)([\w.=~-]{16,})/gi
const parameter = /([?&#;])([^?&#;=]+)=([^&#;]+)/g
const word = /[\w.-]{22,}/g

/**
 * An address as it may leave the page. Each secret gives way to a mark, made with a salt that stays in the tab:
 * a call that is bound to `?code=A` must not run on `?code=B`.
 */
export function publicAddress(href: string, salt: string) {
  const mark = (secret: string) => `hidden-${hash(salt + secret)}`
  const { protocol, host, pathname, search, hash: fragment } = new URL(href)
  const address = `${protocol}//${host}${hideSecrets(pathname + search + fragment, mark)}`
  return address.length > limits.url ? address.slice(0, limits.url - 20) + mark(address) : address
}

export const hideSecrets = (address: string, mark: (secret: string) => string) =>
  address
    .replace(parameter, (pair, joint, name, value) => (isSecret(name, value) ? `${joint}${name}=${mark(value)}` : pair))
    .replace(secretRoute, (_, route, secret) => route + mark(secret))
    .replace(word, (text) => (looksRandom(text) ? mark(text) : text))

/** A value may be an address with secrets of its own, as in `?next=%2Fjoin%3Fcode%3D1`. */
function isSecret(name: string, value: string) {
  const innerNames = value.split(/=|%(?:25)*3D/i).slice(0, -1)
  return [name, ...innerNames].some((candidate) => secretName.test(candidate))
}

/** Digests, keys and JWTs, but not slugs or UUIDs, which the agent needs. */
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
