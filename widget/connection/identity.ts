import { backoff, pause } from './backoff.ts'

export type Identity = ReturnType<typeof trackIdentity>

/** Why an anonymous visitor's time in the frame ended, if they are now identified. */
export const signedIn = 'signed-in'

/** Holds the site's signed token. `ask` gets it from the site, and gives false while the site cannot say. */
export function trackIdentity(ask: () => Promise<string | undefined | false>) {
  let jwt: string | undefined
  /** A token that the visitor has signed out of, though this page still has it. */
  let revoked: string | undefined
  /** The server refuses what the site gives, so the visitor is anonymous until the site identifies them again. */
  let distrusted = false
  let asking: Promise<void> | undefined

  /** A site that keeps failing leaves its visitor anonymous, and not without a chat. */
  async function askSite() {
    let given = await ask()
    for (let failures = 0; given === false && failures < 2; failures++) {
      await pause(backoff(failures), new AbortController().signal)
      given = await ask()
    }
    jwt = distrusted || !given || given === revoked ? undefined : given
    asking = undefined
  }

  return {
    get jwt() {
      return jwt
    },
    /** Unverified, and used only to tell one visitor from the next. */
    get subject() {
      return jwt && subjectOf(jwt)
    },
    /** Requests that meet an expired token at the same moment share one renewal. */
    renew() {
      asking ??= askSite()
      return asking
    },
    async trust() {
      await asking
      distrusted = false
    },
    distrust() {
      distrusted = true
    },
    revoke() {
      revoked = jwt
    },
  }
}

function subjectOf(jwt: string) {
  try {
    return `sub ${JSON.parse(atob(jwt.split('.')[1]?.replaceAll('-', '+').replaceAll('_', '/') ?? '')).sub}`
  } catch {
    return 'unreadable'
  }
}
