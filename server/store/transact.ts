import type { Database } from './tables.ts'

/** A transaction that is tried again if PostgreSQL ends it to break a deadlock, as between two shared counters. */
export async function transact<Result>(db: Database, work: (db: Database) => Promise<Result>): Promise<Result> {
  for (let tries = 1; ; tries++) {
    try {
      return await db.transaction().execute(work)
    } catch (error) {
      if ((error as { code?: string }).code !== '40P01' || tries === 3) throw error
    }
  }
}
