import { spend } from '../store/counters.ts'
import type { Database } from '../store/tables.ts'
import type { Tool } from '../tools/tool.ts'
import type { Spender } from './allowances.ts'

/** Counts a call against its tool's hourly limit: a third for one visitor, half for one address. False if none is left. */
export async function spendCall(
  db: Database,
  { group, ownName, callsPerHour }: Tool,
  { project, visitor, address }: Spender,
) {
  if (callsPerHour === undefined) return true
  const share = (whose: string, part: number) => ({
    key: ['tool', project, group, ownName, whose],
    limit: Math.ceil(callsPerHour * part),
    periodMs: 3_600_000,
  })
  return !(await spend(db, [share(visitor, 1 / 3), ...(address ? [share(address, 1 / 2)] : []), share('all', 1)]))
}
