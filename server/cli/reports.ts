import { labelOf } from '../chats/visitors.ts'
import { dayOf } from '../metering/allowances.ts'
import { clientPortal } from '../metering/audit.ts'
import { withStore } from './data.ts'
import type { Options } from './options.ts'
import { print } from './output.ts'

interface Filter {
  since?: string
  project?: string
  portal?: string
  json?: boolean
}

const aMonthAgo = () => dayOf(Date.now() - 30 * 86_400_000)

export const usage = (options: Options, { since = aMonthAgo(), project, portal, json }: Filter) =>
  withStore(options, async ({ db }) => {
    const rows = await db
      .selectFrom('usage')
      .select(['day', 'project', 'portal', 'agent'])
      .select(({ fn }) =>
        (['replies', 'credits', 'input_tokens', 'output_tokens'] as const).map((column) =>
          fn.sum<number>(column).as(column),
        ),
      )
      .where('day', '>=', since)
      .$if(project !== undefined, (query) => query.where('usage.project', '=', project ?? ''))
      .$if(portal !== undefined, (query) => query.where('portal', '=', portal ?? ''))
      .groupBy(['day', 'project', 'portal', 'agent'])
      .orderBy('day')
      .orderBy('portal')
      .orderBy('agent')
      .execute()
    print(rows, json, `Nothing was used since ${since}.`)
  })

export const audit = (
  options: Options,
  { since = aMonthAgo(), project, portal, json, limit }: Filter & { limit: number },
) =>
  withStore(options, async ({ db }) => {
    const newestFirst = await db
      .selectFrom('audit')
      .leftJoin('visitors', 'visitors.id', 'audit.visitor')
      .selectAll('audit')
      .select('visitors.subject')
      .where('at', '>=', Date.parse(since))
      .$if(project !== undefined, (query) => query.where('audit.project', '=', project ?? ''))
      .$if(portal !== undefined, (query) => query.where('portal', '=', portal ?? ''))
      .orderBy('at', 'desc')
      .orderBy('call', 'desc')
      .limit(limit)
      .execute()
    const rows = newestFirst
      .reverse()
      .map(({ at, portal, visitor, subject, chat, tool, approved_by, state, cause, ...row }) => {
        // A call through a project's API token is for whom, and approved by whom, its client said.
        const who = portal === clientPortal ? visitor || null : labelOf({ id: visitor, subject })
        return {
          time: new Date(at).toISOString(),
          project: row.project,
          portal,
          visitor: who,
          chat,
          tool,
          class: row.class,
          approved_by: approved_by === visitor ? who : approved_by,
          state,
          cause,
        }
      })
    print(rows, json, `No tool was called since ${since}.`)
  })
