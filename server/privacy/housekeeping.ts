import type { Logger } from 'pino'
import type { Chats } from '../chats/chats.ts'
import { sweep } from '../chats/sweep.ts'
import { auditLostClientCalls } from '../metering/audit.ts'
import type { Versions } from '../projects/versions.ts'
import { expireChats } from './erasure.ts'

/** Deletes what has been kept long enough, and closes what was left open: now, and every hour. */
export function startHousekeeping(chats: Chats, versions: Versions, log: Logger) {
  const tidy = () =>
    expireChats(chats, versions)
      .then(() => sweep(chats.db))
      .then(() => auditLostClientCalls(chats.db))
      .catch((error) => log.error({ err: error }, 'Old records could not be tidied'))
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
