import { once } from 'node:events'
import { sql } from 'kysely'
import { entryOf } from '../chats/entry-rows.ts'
import type { ChatState, EntryRecord } from '../chats/records.ts'
import { labelOf } from '../chats/visitors.ts'
import { OwnerError } from '../config/file.ts'
import type { Database } from '../store/tables.ts'
import { withStore } from './data.ts'
import type { Options } from './main.ts'
import { asJson, plain, print } from './output.ts'

interface Filter {
  id?: string
  project?: string
  portal?: string
  visitor?: string
  since?: string
  until?: string
  limit?: number
  json?: boolean
}

const iso = (time: number) => new Date(time).toISOString()

export const list = (options: Options, filter: Filter) =>
  withStore(options, async ({ db }) => {
    const rows = []
    for (const found of await find(db, filter)) {
      const { id, project, portal, visitor, last_active, status, timers } = await summaryOf(db, found)
      const first = await db
        .selectFrom('entries')
        .select('shown')
        .where('chat', '=', id)
        .where('id', '=', 1)
        .executeTakeFirst()
      const opening = [...(JSON.parse(first?.shown ?? '{}').text ?? '')].slice(0, 60).join('')
      rows.push({ id, last_active, project, portal, visitor, status, timers: timers.length, opening })
    }
    print(rows, filter.json, 'No chat matches.')
  })

export const show = (options: Options, id: string, json?: boolean) =>
  withStore(options, async ({ db }) => {
    const [found] = await find(db, { id })
    if (!found) throw new OwnerError(`There is no chat ${plain(id)}. "pagehand chats list" gives their ids.`)
    const chat = await wholeChat(db, found)
    if (json) return console.log(asJson(chat, 2))
    const timers = chat.timers.map(({ due, title }) => block(`Timer pending, for ${due}`, title))
    console.log(
      plain([`${chat.visitor} on ${chat.portal}, ${chat.status}`, ...chat.entries.map(asText), ...timers].join('\n\n')),
    )
  })

/** One chat a line, as JSON. */
export const exportAll = (options: Options, filter: Filter) =>
  withStore(options, async ({ db }) => {
    for (const found of await find(db, filter)) {
      if (!process.stdout.write(`${asJson(await wholeChat(db, found))}\n`)) await once(process.stdout, 'drain')
    }
  })

/** Chats that were written in, latest first. The dates pick those that were going on at some time between them. */
function find(db: Database, { id, project, portal, visitor, since, until, limit }: Filter) {
  let query = db
    .selectFrom('chats')
    .innerJoin('visitors', 'visitors.id', 'chats.visitor')
    .select(['chats.id', 'chats.project', 'portal', 'visitor', 'subject', 'chats.created_at', 'active_at'])
    .where('written_at', 'is not', null)
    .orderBy('active_at', 'desc')
  if (id !== undefined) query = query.where('chats.id', '=', id)
  if (project) query = query.where('chats.project', '=', project)
  if (portal) query = query.where('portal', '=', portal)
  if (visitor?.startsWith('anonymous:')) query = query.where('visitor', '=', visitor.slice('anonymous:'.length))
  else if (visitor) {
    const onAnyPortal = sql<string>`portal || ' ' || ${visitor}`
    query = query.where((row) => row('subject', '=', visitor.replace(':', ' ')).or('subject', '=', onAnyPortal))
  }
  if (since) query = query.where('active_at', '>=', Date.parse(since))
  if (until) query = query.where('chats.created_at', '<', Date.parse(until) + 86_400_000)
  return (limit === undefined ? query : query.limit(limit)).execute()
}

type Found = Awaited<ReturnType<typeof find>>[number]

async function summaryOf(db: Database, { id, project, portal, visitor, subject, created_at, active_at }: Found) {
  const row = await db.selectFrom('chats').select('state').where('id', '=', id).executeTakeFirst()
  const { activity, timers = [] }: Partial<ChatState> = JSON.parse(row?.state ?? '{}')
  return {
    ...{
      id,
      project,
      portal,
      visitor: labelOf({ id: visitor, subject }),
      started: iso(created_at),
      last_active: iso(active_at),
    },
    status: activity?.status ?? 'deleted',
    timers: timers.map(({ id, title, dueAt, mutes }) => ({ id, title, due: iso(dueAt), mutes })),
  }
}

async function wholeChat(db: Database, found: Found) {
  const rows = await db.selectFrom('entries').selectAll().where('chat', '=', found.id).orderBy('id').execute()
  const entries = rows.map(entryOf).filter((entry) => entry.kind !== 'reply' || entry.text)
  return { ...(await summaryOf(db, found)), entries: entries.map(forOwner) }
}

function forOwner(entry: EntryRecord) {
  const at = iso(entry.at)
  if (entry.kind === 'message')
    return { kind: entry.kind, at, text: entry.text, files: entry.files?.map(({ name }) => name) }
  if (entry.kind === 'reply') return { kind: entry.kind, at, text: entry.text, state: entry.state }
  if (entry.kind === 'wake') return { kind: entry.kind, at, title: entry.title }
  const { kind, tool, state, cause, input, proposed, words, note, internal } = entry
  return {
    kind,
    at,
    tool,
    class: entry.class,
    state,
    cause,
    approved: Boolean(internal.approved),
    input,
    proposed,
    words,
    note,
    result: internal.result,
  }
}

/** Every line of the text is set in, so that none can pass for a line of the transcript. */
const block = (heading: string, ...texts: (string | undefined)[]) =>
  [heading, ...texts.flatMap((text) => text?.split('\n') ?? []).map((line) => `  | ${line}`)].join('\n')

function asText(entry: ReturnType<typeof forOwner>) {
  if (entry.kind === 'message')
    return block(`${entry.at} Visitor`, entry.text, entry.files && `Files: ${entry.files.join(', ')}`)
  if (entry.kind === 'reply')
    return block(`${entry.at} Agent${entry.state === 'done' ? '' : `, ${entry.state}`}`, entry.text)
  if (entry.kind === 'wake') return block(`${entry.at} Timer fired`, entry.title)
  const how = [entry.approved && 'approved', entry.proposed && 'corrected', entry.state, entry.cause]
    .filter(Boolean)
    .join(', ')
  return block(
    `${entry.at} Call: ${how}`,
    `${entry.tool} ${JSON.stringify(entry.input)}`,
    entry.words,
    entry.result && `→ ${entry.result}`,
  )
}
