import { createPublicKey } from 'node:crypto'
import { Temporal } from 'temporal-polyfill'
import { z } from 'zod'

export const key = z
  .string()
  .regex(/^[A-Za-z][\w-]{0,63}$/, 'Use letters, digits, - and _, starting with a letter, and 64 at most.')

export const text = z.string().trim().min(1)

export const webUrl = z.url({
  protocol: /^https?$/,
  error: 'Write a full address, such as https://api.example.com/v1.',
})

/** Sent in a header, where a line break or a letter outside Latin-1 cannot stand. */
export const headerValue = text.regex(/^[\t\x20-\x7e\xa0-\xff]*$/, 'Remove the line break or the non-Latin character.')

export const headerName = z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/, 'Write a header name, such as X-Api-Key.')

export const origin = z.string().transform((value, context) => {
  const url = URL.parse(value.trim())
  const problem = (message: string) => {
    context.addIssue({ code: 'custom', message })
    return z.NEVER
  }
  if (value.includes('*')) return problem('Wildcards are not allowed. List each origin.')
  if (!url || !/^https?:$/.test(url.protocol) || !/^([\w.-]+|\[[\da-f:]+\])$/.test(url.hostname)) {
    return problem('Write the scheme and the host, such as https://shop.example.com or http://localhost:3000.')
  }
  return url.href === `${url.origin}/` ? url.origin : problem(`An origin has no path. Write ${url.origin}.`)
})

export const isTimeZone = (timeZone: string) =>
  /^[\w/+:-]+$/.test(timeZone) && succeeds(() => Temporal.Now.zonedDateTimeISO(timeZone))

export const isPublicKey = (pem: string) => succeeds(() => createPublicKey(pem))

function succeeds(attempt: () => unknown) {
  try {
    attempt()
    return true
  } catch {
    return false
  }
}
