import type { Logger } from 'pino'
import type { Chats } from '../chats/chats.ts'
import { sweep } from '../chats/sweep.ts'
import type { Versions } from '../projects/versions.ts'
import { expireChats } from './erasure.ts'

/** Deletes what has been kept long enough: now, and every hour. */
export function startHousekeeping(chats: Chats, versions: Versions, log: Logger) {
  const tidy = () =>
    expireChats(chats, versions)
      .then(() => sweep(chats.db))
      .catch((error) => log.error({ err: error }, 'Old records could not be deleted'))
  let tidying = tidy()
  const hourly = setInterval(() => {
    tidying = tidying.then(tidy)
  }, 3_600_000)

  return {
    async stop() {
      clearInterval(hourly)
      await tidying
    },
  }
}
