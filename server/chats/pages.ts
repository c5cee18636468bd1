import type { PageReport } from '../../protocol/commands.ts'
import { slices } from '../store/slices.ts'
import type { Database } from '../store/tables.ts'

/** What one tab last said of its page. */
export interface Page extends PageReport {
  tab: string
}

/** How long a tab counts as open after its last sign of life. */
export const presenceMs = 45_000
const tabsPerChat = 20

export const pageId = (chat: string, tab: string) => `${chat} ${tab}`

export async function savePage(db: Database, chat: string, { tab, ...report }: Page) {
  const now = Date.now()
  const news = { report: JSON.stringify(report), reported_at: now, present_until: now + presenceMs }
  await db
    .insertInto('pages')
    .values({ id: pageId(chat, tab), chat, tab, ...news })
    .onConflict((conflict) => conflict.column('id').doUpdateSet(news))
    .execute()
  const newest = db.selectFrom('pages').select('id').where('chat', '=', chat).orderBy('present_until', 'desc')
  await db.deleteFrom('pages').where('chat', '=', chat).where('id', 'not in', newest.limit(tabsPerChat)).execute()
}

/** The page in `preferredTab` if that is open, or else the open one that was heard from last. */
export async function openPage(db: Database, chat: string, preferredTab = ''): Promise<Page | undefined> {
  const row = await db
    .selectFrom('pages')
    .select(['tab', 'report'])
    .where('chat', '=', chat)
    .where('present_until', '>', Date.now())
    .orderBy((pages) => pages('tab', '=', preferredTab), 'desc')
    .orderBy('reported_at', 'desc')
    .limit(1)
    .executeTakeFirst()
  return row && { tab: row.tab, ...JSON.parse(row.report) }
}

export async function keepPresent(db: Database, pageIds: string[], forMs: number) {
  for (const slice of slices(pageIds)) {
    await db
      .updateTable('pages')
      .set({ present_until: Date.now() + forMs })
      .where('id', 'in', slice)
      .execute()
  }
}
