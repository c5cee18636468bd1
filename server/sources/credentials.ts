/** How to tell a credential in a setting that does not say it is one. */

export function namesCredential(name: string) {
  const words = name.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[\W_]+/g, ' ')
  if (/\b(sort|order|page|next|idempotency) (key|token)$/i.test(words)) return false
  return /(\b(auth|authorization|credentials?|key|pass|pwd|session|sig)|apikey|cookie|jwt|password|secret|signature|token)\b/i.test(
    words,
  )
}

/** Long, unbroken and not a word: letters with digits. */
export const looksLikeKey = (text: string) => /^(?=.*\d)(?=.*[a-z])[\w+=.:~-]{16,}$/i.test(text)

/** What a server may echo alone of a value: `abc` of `Token abc`, or of the cookie `id=abc`. */
export function partsOf(name: string, value: string) {
  const cookies = /cookie/i.test(name) ? value.split(';').map((pair) => pair.replace(/^[^=]*=/, '')) : []
  return [value.replace(/^[\w-]+ +/, ''), ...cookies]
}
