import { type Auth, auth } from '../api/auth.ts'
import { shaped, Unusable } from '../api/imports/reading.ts'
import { placeholdersIn } from '../api/template.ts'
import { isForModel } from './inputs.ts'
import { authSettings, type PostmanAuth } from './shapes.ts'
import { unset, type Variables } from './variables.ts'

export function authFor(saved: PostmanAuth, variables: Variables): Auth[] {
  if (!saved || saved.type === 'noauth') return []
  const settings = shaped(authSettings, saved[saved.type], 'its auth')
  const setting = (key: string) => {
    const value = variables.resolve(settings[key] ?? '')
    const lacking = placeholdersIn(value).find(isForModel)
    if (lacking) throw unset(lacking)
    return value
  }
  const kinds: Record<string, () => Auth> = {
    bearer: () => ({ type: 'bearer', token: setting('token') }),
    oauth2: () => ({ type: 'bearer', token: setting('accessToken') }),
    basic: () => ({ type: 'basic', username: setting('username'), password: setting('password') }),
    apikey: () => ({ type: settings.in === 'query' ? 'query' : 'header', name: setting('key'), key: setting('value') }),
  }
  const made = auth.safeParse(kinds[saved.type]?.()).data
  if (!made)
    throw new Unusable(`its ${saved.type} auth is empty, or of a kind that cannot be used. Give the source "auth"`)
  return [made]
}
