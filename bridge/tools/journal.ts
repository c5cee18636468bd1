import type { PageOutcome } from '../../protocol/commands.ts'
import type { Store } from '../shell.ts'

const kept = 16

/** The tab's latest calls and how each stands, for the page that comes next. */
export function openJournal(session: Store) {
  const read = () => session.get<[key: string, outcome: PageOutcome][]>('calls') ?? []
  return {
    find: (key: string) => new Map(read()).get(key),
    note: (key: string, outcome: PageOutcome) =>
      session.set('calls', [...new Map(read()).set(key, outcome)].slice(-kept)),
    clear: () => session.set('calls'),
  }
}
