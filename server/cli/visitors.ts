import { dropFact, setFact } from '../chats/facts.ts'
import { block, labelOf } from '../chats/visitors.ts'
import { OwnerError } from '../config/file.ts'
import type { Database } from '../store/tables.ts'
import { withStore } from './data.ts'
import type { Options } from './options.ts'
import { print } from './output.ts'

const who = ['visitors.id', 'subject'] as const

export const listBlocks = (options: Options, json?: boolean) =>
  withStore(options, async ({ db }) => {
    const rows = await db
      .selectFrom('visitors')
      .select([...who, 'blocked_at', 'block_reason'])
      .where('blocked_at', 'is not', null)
      .orderBy('blocked_at')
      .execute()
    const shown = rows.map((row) => ({
      visitor: labelOf(row),
      since: new Date(row.blocked_at ?? 0).toISOString(),
      reason: row.block_reason,
    }))
    print(shown, json, 'Nobody is blocked.')
  })

export const liftBlock = (options: Options, label: string) =>
  forVisitor(options, label, 'may write again', (db, visitor) => block(db, visitor, null))

export const listSegments = (options: Options, json?: boolean) =>
  withStore(options, async ({ db }) => {
    const rows = await db
      .selectFrom('facts')
      .innerJoin('visitors', 'visitors.id', 'visitor')
      .select([...who, 'name'])
      .where('kind', '=', 'segment')
      .orderBy('name')
      .execute()
    print(
      rows.map((row) => ({ segment: row.name, visitor: labelOf(row) })),
      json,
      'Nobody is in a segment.',
    )
  })

export const addToSegment = (options: Options, name: string, label: string) =>
  forVisitor(options, label, `is in ${name}`, (db, visitor) =>
    setFact(db, { visitor, id: '' }, { kind: 'segment', name, value: '' }),
  )

export const removeFromSegment = (options: Options, name: string, label: string) =>
  forVisitor(options, label, `is not in ${name}`, (db, visitor) => dropFact(db, visitor, { kind: 'segment', name }))

function forVisitor(
  options: Options,
  label: string,
  outcome: string,
  change: (db: Database, visitor: string) => Promise<unknown>,
) {
  const [, scope, id = ''] = /^([^:]*):(.*)$/s.exec(label) ?? []
  return withStore(options, async ({ db }) => {
    const visitor = await db
      .selectFrom('visitors')
      .select('id')
      .where((row) => (scope === 'anonymous' ? row('id', '=', id) : row('subject', '=', `${scope} ${id}`)))
      .executeTakeFirst()
    if (!visitor)
      throw new OwnerError(`No visitor "${label}" has opened a chat. Write PORTAL:ID, or anonymous:ID as it is listed.`)
    await change(db, visitor.id)
    console.log(`${label} ${outcome}.`)
  })
}
