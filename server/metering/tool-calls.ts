import { spend } from '../store/counters.ts'
import type { Database } from '../store/tables.ts'
import type { Tool } from '../tools/tool.ts'
import type { Spender } from './allowances.ts'

/** Counts a call against its tool's hourly limit: a third for one visitor, half for one address. False if none is left. */
export async function spendCall(
  db: Database,
  { countedAs, name, callsPerHour }: Tool,
  who: Partial<Spender> & Pick<Spender, 'project'>,
) {
  if (callsPerHour === undefined) return true
  const share = (whose: string | undefined, part: number) =>
    whose
      ? [
          {
            key: ['tool', who.project, countedAs ?? name, whose],
            limit: Math.ceil(callsPerHour * part),
            periodMs: 3_600_000,
          },
        ]
      : []
  return !(await spend(db, [...share(who.visitor, 1 / 3), ...share(who.address, 1 / 2), ...share('all', 1)]))
}
