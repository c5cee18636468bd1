import { z } from 'zod'
import { headerName, headerValue, text } from '../../config/values.ts'
import { partsOf } from '../credentials.ts'
import type { Field } from './operation.ts'
import { asText, fill, hole, isClaim } from './template.ts'
import type { Values } from './values.ts'

export const auth = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('none') }),
  z.strictObject({ type: z.literal('bearer'), token: headerValue }),
  z.strictObject({ type: z.literal('header'), name: headerName, key: headerValue }),
  z.strictObject({ type: z.literal('query'), name: text, key: text }),
  z.strictObject({ type: z.literal('cookie'), name: headerName, key: headerValue }),
  z.strictObject({ type: z.literal('basic'), username: text, password: z.string().default('') }),
])
export type Auth = z.infer<typeof auth>

/** A field that proves who calls, with what must not be repeated of it. */
export interface Credential extends Field {
  value: string
  secrets: string[]
}

/** Where a credential goes. */
export const placeOf = (auth: Auth): Pick<Field, 'in' | 'name'> =>
  'name' in auth ? { in: auth.type, name: auth.name } : { in: 'header', name: 'authorization' }

export function credentialsOf(auth: Auth, values: Values): Credential[] {
  const withClaims = (secret: string) =>
    fill(secret, (name) => (isClaim(name) ? asText(values(name) ?? '') : hole(name)))
  const credential = (value: string, ...secrets: string[]) => [{ ...placeOf(auth), value, secrets }]
  switch (auth.type) {
    case 'none':
      return []
    case 'bearer': {
      const token = withClaims(auth.token).replace(/^Bearer +/i, '')
      return credential(`Bearer ${token}`, token)
    }
    case 'basic': {
      const [username, password] = [withClaims(auth.username), withClaims(auth.password)]
      const pair = `${username}:${password}`
      // Some APIs take their key as the name, beside no password or a token one such as "X".
      const secret = password.length > 1 ? password : username
      return credential(`Basic ${Buffer.from(pair).toString('base64')}`, pair, secret)
    }
    default: {
      const key = withClaims(auth.key)
      return credential(key, key, ...partsOf(auth.name, key))
    }
  }
}
