import { setMaxListeners } from 'node:events'
import type { Logger } from 'pino'
import type { Chats } from '../chats/chats.ts'
import { type Lease, LeaseLost, leaseMs, releaseLease, renewLeases, takeLeases } from '../chats/leases.ts'
import { metrics } from '../metering/metrics.ts'
import type { Versions } from '../projects/versions.ts'
import { advance, fail } from './advance.ts'

/** How late a timer or an expiry can be. What a command makes due starts at once. */
const pollMs = 250
const mostAtOnce = 500

/** Takes the chats that are due, whether for a message, a call or a timer, and advances each under a lease. */
export function startWorker(chats: Chats, versions: Versions, log: Logger) {
  const held = new Map<Lease, Promise<void>>()
  const closing = new AbortController()
  setMaxListeners(0, closing.signal)
  const report = (error: unknown) => log.error({ err: error }, 'The database failed a worker')

  let looking = Promise.resolve()
  let isLookQueued = false

  /** However often this is called, at most one look runs and one waits. */
  function look() {
    if (isLookQueued) return
    isLookQueued = true
    looking = looking.then(take).catch(report)
  }

  async function take() {
    // Work on SQLite never yields by itself, and requests must get their turn.
    await new Promise(setImmediate)
    isLookQueued = false
    metrics.chatsHeld.set(held.size)
    if (closing.signal.aborted || held.size >= mostAtOnce) return
    for (const lease of await takeLeases(chats.db, Math.min(50, mostAtOnce - held.size))) {
      held.set(
        lease,
        hold(lease)
          .then(look, report)
          .finally(() => held.delete(lease)),
      )
    }
  }

  async function hold(lease: Lease) {
    const chatLog = log.child({ chat: lease.chat })
    try {
      await advance({ lease, chats, versions, log: chatLog, closing: closing.signal })
    } catch (error) {
      if (error instanceof LeaseLost) return
      chatLog.error({ err: error }, 'A run broke')
      // If this fails too, the lease lapses and the chat is tried again.
      await chats.change(lease, fail)
    }
    await releaseLease(chats.db, lease)
  }

  chats.feed.onDue((dueAt) => dueAt <= Date.now() && look())
  const polling = setInterval(look, pollMs)
  const renewing = setInterval(() => renewLeases(chats.db, [...held.keys()]).catch(report), leaseMs / 5)
  look()

  return {
    /** Gives up replies in progress, which start again elsewhere, and waits for the changes that have begun. */
    async stop() {
      closing.abort()
      clearInterval(polling)
      await looking
      await Promise.all(held.values())
      clearInterval(renewing)
    },
  }
}
