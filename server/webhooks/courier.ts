import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import type { Webhook } from '../config/webhooks.ts'
import type { Versions } from '../projects/versions.ts'
import type { Database } from '../store/tables.ts'
import { payloadOf } from './payload.ts'
import { post } from './post.ts'
import { type Delivery, dropStrays, isAnyDue, noteAttempt, type Receiver, takeDue } from './queue.ts'

/** For each receiver, so that one which hangs holds up no other. */
const mostAtOnce = 20
const pollMs = 500
/** How long a server that stops waits for answers. A webhook that is cut off has to be sent again. */
const lastAnswersMs = 3_000

/** Sends the stored webhooks that are due. Each arrives at least once, always with the same id. */
export function startCourier(db: Database, versions: Versions, log: Logger) {
  const [closing, cutOff] = [new AbortController(), new AbortController()]
  const draining = new Map<string, Promise<unknown>>()
  const report = (error: unknown) => log.error({ err: error }, 'The database failed a webhook')
  const pause = () => sleep(pollMs, undefined, closing).catch(() => {})

  /** Only those that this node knows: another node may be a version ahead, and the rest are for it to send. */
  const receivers = (): Receiver[] =>
    [...versions.current.projects.values()].flatMap(({ key, config }) =>
      Object.keys(config.webhooks).map((webhook) => ({ project: key, webhook })),
    )
  const settingsOf = ({ project, webhook }: Receiver) =>
    versions.current.projects.get(project)?.config.webhooks[webhook]

  async function deliver(delivery: Delivery, settings: Webhook) {
    const { id, project, webhook, occurrence } = delivery
    const body = await payloadOf(db, JSON.parse(occurrence))
    const cause = body && (await post(settings, id, body, cutOff.signal))
    const isDueAgain = await noteAttempt(db, delivery, Boolean(cause))
    if (cause)
      log.warn({ project, webhook, id, cause }, isDueAgain ? 'A webhook will be tried again' : 'A webhook is given up')
  }

  /** Sends as fast as the receiver answers, until nothing is due for it. */
  async function drain(receiver: Receiver) {
    const sending = new Set<Promise<void>>()
    let wake = () => {}
    for (let settings = settingsOf(receiver); settings && !closing.signal.aborted; settings = settingsOf(receiver)) {
      const hasRoom = new Promise<void>((resolve) => {
        wake = resolve
      })
      for (const delivery of (await takeDue(db, receiver, mostAtOnce - sending.size).catch(report)) ?? []) {
        const sent: Promise<void> = deliver(delivery, settings)
          .catch(report)
          .finally(() => sending.delete(sent) && wake())
        sending.add(sent)
      }
      if (sending.size === 0) break
      const poll = setTimeout(wake, pollMs)
      await hasRoom
      clearTimeout(poll)
      // Work on SQLite never yields by itself, and requests must get their turn.
      await nextTurn()
    }
    await Promise.all(sending)
  }

  async function goRound() {
    for (let round = 0; !closing.signal.aborted; round++, await pause()) {
      if (round % 7_200 === 0) await dropStrays(db, receivers()).catch(report)
      if (!(await isAnyDue(db).catch(report))) continue
      for (const receiver of receivers()) {
        const name = `${receiver.project} ${receiver.webhook}`
        if (!draining.has(name))
          draining.set(
            name,
            drain(receiver).finally(() => draining.delete(name)),
          )
      }
    }
  }

  const going = goRound()
  return {
    async stop() {
      closing.abort()
      const patience = setTimeout(() => cutOff.abort(), lastAnswersMs)
      await going
      await Promise.all(draining.values())
      clearTimeout(patience)
    },
  }
}
