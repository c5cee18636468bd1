import { createHmac } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Logger } from 'pino'
import { own } from '../../protocol/settings.ts'
import type { Webhook } from '../config/webhooks.ts'
import type { Versions } from '../projects/versions.ts'
import type { Database, Tables } from '../store/tables.ts'
import { payloadOf } from './payload.ts'

/** After each failed attempt; about a day in all. */
const waitsInSeconds = [5, 60, 300, 1_800, 7_200, 18_000, 57_600]
const timeoutMs = 15_000
const mostAtOnce = 50

/** Sends the stored webhooks that are due. Each arrives at least once, always with the same id. */
export function startCourier(db: Database, versions: Versions, log: Logger) {
  const closing = new AbortController()
  const sending = new Set<Promise<void>>()
  const report = (error: unknown) => log.error({ err: error }, 'The database failed a webhook')

  /** Taking one puts it off, so that if this node dies another sends it. */
  function takeDue() {
    const now = Date.now()
    const due = db
      .selectFrom('deliveries')
      .select('id')
      .where('due_at', '<=', now)
      .orderBy('due_at')
      .limit(mostAtOnce - sending.size)
    return db
      .updateTable('deliveries')
      .set({ due_at: now + 2 * timeoutMs })
      .where('id', 'in', due)
      .where('due_at', '<=', now)
      .returningAll()
      .execute()
  }

  async function deliver({ id, project, webhook: key, occurrence, attempts }: Tables['deliveries']) {
    const webhook = own(versions.current.projects.get(project)?.config.webhooks ?? {}, key)
    const body = webhook && (await payloadOf(db, JSON.parse(occurrence)))
    const failure = body && (await post(webhook, id, body, closing.signal))
    const wait = failure ? waitsInSeconds[attempts] : undefined
    if (failure)
      log.warn(
        { project, webhook: key, id, cause: failure },
        wait ? 'A webhook will be tried again' : 'A webhook is given up',
      )
    await db
      .updateTable('deliveries')
      .set({ attempts: attempts + 1, due_at: wait ? Date.now() + wait * 1000 : null })
      .where('id', '=', id)
      .execute()
  }

  async function goRound() {
    while (!closing.signal.aborted) {
      for (const delivery of (await takeDue().catch(report)) ?? []) {
        const sent: Promise<void> = deliver(delivery)
          .catch(report)
          .finally(() => sending.delete(sent))
        sending.add(sent)
      }
      await sleep(500, undefined, closing).catch(() => {})
    }
  }

  const going = goRound()
  return {
    async stop() {
      closing.abort()
      await going
      await Promise.all(sending)
    },
  }
}

/** Signs by the Standard Webhooks scheme. Resolves with why it failed, if it did, and never with the address. */
async function post({ url, secret }: Webhook, id: string, body: string, closing: AbortSignal) {
  const timestamp = `${Math.floor(Date.now() / 1000)}`
  const signature = createHmac('sha256', Buffer.from(secret.replace(/^whsec_/, ''), 'base64'))
    .update(`${id}.${timestamp}.${body}`)
    .digest('base64')
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'webhook-id': id,
        'webhook-timestamp': timestamp,
        'webhook-signature': `v1,${signature}`,
      },
      body,
      redirect: 'manual',
      signal: AbortSignal.any([closing, AbortSignal.timeout(timeoutMs)]),
    })
    await response.body?.cancel()
    return response.ok ? undefined : `HTTP ${response.status}`
  } catch (error) {
    return ((error as Error).cause as NodeJS.ErrnoException | undefined)?.code ?? 'No answer'
  }
}
