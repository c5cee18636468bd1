import { labelOf } from '../chats/visitors.ts'
import { dayOf } from '../metering/allowances.ts'
import { withStore } from './data.ts'
import type { Options } from './main.ts'
import { table } from './table.ts'

interface Filter {
  since?: string
  portal?: string
  json?: boolean
}

const aMonthAgo = () => dayOf(Date.now() - 30 * 86_400_000)

export const usage = (options: Options, { since = aMonthAgo(), portal, json }: Filter) =>
  withStore(options, async ({ db }) => {
    const rows = await db
      .selectFrom('usage')
      .select(['day', 'portal', 'agent'])
      .select(({ fn }) =>
        (['replies', 'credits', 'input_tokens', 'output_tokens'] as const).map((column) =>
          fn.sum<number>(column).as(column),
        ),
      )
      .where('day', '>=', since)
      .$if(portal !== undefined, (query) => query.where('portal', '=', portal ?? ''))
      .groupBy(['day', 'portal', 'agent'])
      .orderBy('day')
      .orderBy('portal')
      .orderBy('agent')
      .execute()
    print(rows, json, `Nothing was used since ${since}.`)
  })

export const audit = (options: Options, { since = aMonthAgo(), portal, json, limit }: Filter & { limit: number }) =>
  withStore(options, async ({ db }) => {
    const newestFirst = await db
      .selectFrom('audit')
      .leftJoin('visitors', 'visitors.id', 'audit.visitor')
      .selectAll('audit')
      .select('visitors.subject')
      .where('at', '>=', Date.parse(since))
      .$if(portal !== undefined, (query) => query.where('portal', '=', portal ?? ''))
      .orderBy('at', 'desc')
      .orderBy('call', 'desc')
      .limit(limit)
      .execute()
    const rows = newestFirst
      .reverse()
      .map(({ at, portal, visitor, subject, chat, tool, approved_by, state, cause, ...row }) => {
        const who = labelOf({ id: visitor, subject })
        return {
          time: new Date(at).toISOString(),
          portal,
          visitor: who,
          chat,
          tool,
          class: row.class,
          approved_by: approved_by && who,
          state,
          cause,
        }
      })
    print(rows, json, `No tool was called since ${since}.`)
  })

export function print(rows: Record<string, string | number | null>[], json: boolean | undefined, ifEmpty: string) {
  const [first] = rows
  if (json) console.log(JSON.stringify(rows, null, 2))
  else if (!first) console.log(ifEmpty)
  else
    console.log(
      table([Object.keys(first), ...rows.map((row) => Object.values(row).map((cell) => cell ?? '-'))]).join('\n'),
    )
}
