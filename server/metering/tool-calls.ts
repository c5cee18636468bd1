import type { ChatKey } from '../chats/chat.ts'
import { spend } from '../store/counters.ts'
import type { Database } from '../store/tables.ts'
import type { Tool } from '../tools/tool.ts'

/** Counts a call against its tool's hourly limit, of which one visitor may use a third. False if none is left. */
export async function spendCall(db: Database, { group, ownName, callsPerHour }: Tool, { project, visitor }: ChatKey) {
  if (callsPerHour === undefined) return true
  const key = ['tool', project, group, ownName]
  const periodMs = 3_600_000
  const share = { key: [...key, visitor], limit: Math.ceil(callsPerHour / 3), periodMs }
  return !(await spend(db, [share, { key, limit: callsPerHour, periodMs }]))
}
