import { createPublicKey, createSecretKey } from 'node:crypto'
import type { JWTVerifyGetKey } from 'jose'
import { JOSEError, JWKSTimeout } from 'jose/errors'
import { createRemoteJWKSet } from 'jose/jwks/remote'
import { jwtVerify } from 'jose/jwt/verify'
import type { JsonObject } from '../../protocol/chat.ts'
import type { PortalConfig } from '../config/schema.ts'

export interface Identity {
  /** What the site said of the visitor, with `id` for the token's subject. */
  claims: JsonObject & { id: string }
  expiresAt: number
}

/** The token is at fault, and the message says how. */
export class IdentityError extends Error {}

/** Checks the tokens that a portal's site signs. Any other rejection means that its keys could not be fetched. */
export function identityVerifier(portal: string, config: PortalConfig['identity']) {
  const key = config && keyOf(config)
  return async (jwt: string): Promise<Identity> => {
    if (!key) throw new IdentityError(`Set portals.${portal}.identity in pagehand.yaml, so that tokens can be checked.`)
    const { issuer, audience } = config
    const { payload } = await jwtVerify(jwt, key, {
      issuer,
      audience,
      clockTolerance: 60,
      requiredClaims: ['sub', 'exp'],
    }).catch((error) => {
      if (config.jwksUrl && isFetchFault(error)) throw error
      throw new IdentityError(`The token does not pass portals.${portal}.identity: ${error.message}`)
    })
    const { exp = 0, iat: _, nbf: __, jti: ___, ...claims } = payload
    // The tolerance is for a signer whose clock is ahead. It keeps no token alive.
    if (exp * 1000 <= Date.now()) throw new IdentityError('The token is past its "exp".')
    // Sites whose ids are numbers often sign them as such.
    const id = Number.isSafeInteger(claims.sub) ? String(claims.sub) : claims.sub
    if (typeof id !== 'string' || !/^[^\0]{1,256}$/.test(id)) {
      throw new IdentityError('The token\'s "sub" must be the visitor\'s id: text of 1 to 256 characters.')
    }
    return { claims: { ...(claims as JsonObject), id }, expiresAt: exp * 1000 }
  }
}

function keyOf({ secret, publicKey, jwksUrl }: NonNullable<PortalConfig['identity']>): JWTVerifyGetKey {
  if (jwksUrl) return createRemoteJWKSet(new URL(jwksUrl))
  // A key object has a type, so a public key can never be taken for a shared secret.
  const key = publicKey ? createPublicKey(publicKey) : createSecretKey(secret ?? '', 'utf8')
  return () => key
}

const isFetchFault = (error: unknown) =>
  !(error instanceof JOSEError) || error instanceof JWKSTimeout || error.code === JOSEError.code
