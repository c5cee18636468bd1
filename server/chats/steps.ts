import type { Database, Tables } from '../store/tables.ts'
import { entryOf } from './entry-rows.ts'
import type { EntryRecord, Run } from './records.ts'

/** One model turn with all that belongs to it: what it first heard, what it wrote, and its calls. */
export interface Step extends Pick<Tables['steps'], 'number' | 'run' | 'model' | 'note' | 'output'> {
  entries: EntryRecord[]
}

/** How far back the model's view of a chat can reach. */
const recentSteps = 200

export async function startStep(db: Database, step: Omit<Tables['steps'], 'output'>) {
  await db.insertInto('steps').values(step).execute()
}

export async function finishStep(db: Database, chat: string, number: number, output: string) {
  await db.updateTable('steps').set({ output }).where('chat', '=', chat).where('number', '=', number).execute()
}

/** The steps of `run`, of its origins and of the recent runs, oldest first. */
export async function readSteps(db: Database, chat: string, run: Run): Promise<Step[]> {
  const numbers = db.selectFrom('steps').select('number').where('chat', '=', chat)
  const recent = numbers.where('run', '>', run.id - recentSteps)
  const wanted = run.origins.length > 0 ? recent.union(numbers.where('run', 'in', run.origins)) : recent
  const steps = await db
    .selectFrom('steps')
    .select(['number', 'run', 'model', 'note', 'output'])
    .where('chat', '=', chat)
    .where('number', 'in', wanted)
    .orderBy('number')
    .execute()
  const rows = await db.selectFrom('entries').selectAll().where('chat', '=', chat).where('step', 'in', wanted).execute()
  const entries = Map.groupBy(rows.sort((a, b) => a.id - b.id).map(entryOf), (entry) => entry.step)
  return steps.map((step) => ({ ...step, entries: entries.get(step.number) ?? [] }))
}
