import { hash } from 'node:crypto'
import type { Chat } from '../chats/chat.ts'
import type { WebhookEvent } from '../config/webhooks.ts'
import type { Portal } from '../projects/portal.ts'
import type { Database } from '../store/tables.ts'

/** What is stored of an event. A reply's text is read when it is sent, so that deleting a chat leaves none of it here. */
export interface Occurrence {
  type: WebhookEvent
  at: number
  portal: string
  chat?: string
  entry?: number
  limit?: string
  tool?: string
}

type Place = Pick<Portal, 'key' | 'project'>

export const chatStarted = (db: Database, portal: Portal, { key, now }: Chat) =>
  queue(db, portal, { type: 'chat.started', at: now, chat: key.id }, [key.id, now])

/** It is sent only if the reply is still unread when its wait is over. */
export const replyWritten = (db: Database, portal: Place, { key, now }: Chat, entry: number) =>
  queue(db, portal, { type: 'reply.unread', at: now, chat: key.id, entry }, [key.id, entry, now])

/** Once an hour for each of a portal's limits, however often it is met. */
export const limitReached = (db: Database, portal: Place, limit: string, tool?: string) =>
  queue(db, portal, { type: 'limit.reached', at: Date.now(), limit, tool }, [
    limit,
    tool,
    Math.floor(Date.now() / 3_600_000),
  ])

/** Occurrences with the same `identity` are one. */
async function queue(
  db: Database,
  { key: portal, project }: Place,
  occurrence: Omit<Occurrence, 'portal'>,
  identity: unknown[],
) {
  const { type, at } = occurrence
  for (const [webhook, { events, unreadSeconds }] of Object.entries(project.config.webhooks)) {
    if (!events.includes(type)) continue
    await db
      .insertInto('deliveries')
      .values({
        id: `msg_${hash('sha256', JSON.stringify([project.key, portal, webhook, type, identity])).slice(0, 32)}`,
        project: project.key,
        webhook,
        occurrence: JSON.stringify({ ...occurrence, portal }),
        attempts: 0,
        due_at: type === 'reply.unread' ? at + Math.round(unreadSeconds * 1000) : at,
        created_at: at,
      })
      .onConflict((conflict) => conflict.doNothing())
      .execute()
  }
}
