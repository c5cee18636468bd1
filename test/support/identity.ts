import { SignJWT } from 'jose'
import { identityHeader } from '../../protocol/http.ts'

export const identity = { secret: 'a-secret-that-only-the-tests-use-0123' }

/** A token as a site's backend would sign it. */
export const tokenFor = (sub, { expires = '1h', secret = identity.secret, ...claims } = {}) =>
  new SignJWT({ sub, ...claims })
    .setProtectedHeader({ alg: 'HS256' })
    .setExpirationTime(expires)
    .sign(Buffer.from(secret))

/** For `visit`, on a portal that has `identity`. */
export const signedIn = async (sub, more = {}) => ({ headers: { [identityHeader]: await tokenFor(sub, more) } })
