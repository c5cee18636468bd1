import type { ChatKey } from '../chats/chat.ts'
import { spend } from '../store/counters.ts'
import type { Database } from '../store/tables.ts'
import type { Tool } from './tool.ts'

/** Counts a call against its tool's hourly limit, of which one visitor may use a third. False if none is left. */
export async function spendCall(db: Database, { group, ownName, callsPerHour }: Tool, { project, visitor }: ChatKey) {
  if (callsPerHour === undefined) return true
  const key = ['tool', project, group, ownName]
  const periodMs = 3_600_000
  // The visitor's share goes first, so that what they are refused costs the others nothing.
  return (
    (await spend(db, { key: [...key, visitor], limit: Math.ceil(callsPerHour / 3), periodMs })) &&
    spend(db, { key, limit: callsPerHour, periodMs })
  )
}
