import { hash } from 'node:crypto'
import type { Store } from '../store/store.ts'

/** A stored version of the configuration. */
export interface Published {
  number: number
  note: string
  /** Missing if it was sealed with another key. */
  document?: unknown
  /** Of the draft that had last been published when it was stored. */
  draftDigest: string
}

/** How often a server looks for a new version. */
export const pollMs = 250

export const digestOf = (document: unknown) => hash('sha256', JSON.stringify(document))

export async function latestNumber({ db }: Store) {
  const { latest } = await db
    .selectFrom('config_versions')
    .select(({ fn }) => fn.max<number | null>('version').as('latest'))
    .executeTakeFirstOrThrow()
  return latest ?? 0
}

/** That version, or the latest. */
export async function readVersion(store: Store, number?: number): Promise<Published | undefined> {
  const row = await store.db
    .selectFrom('config_versions')
    .selectAll()
    .where('version', '=', number ?? (await latestNumber(store)))
    .executeTakeFirst()
  if (!row) return undefined
  const document = await store.seal.open(row.sealed).then(JSON.parse, () => undefined)
  return { number: row.version, note: row.note, draftDigest: row.draft_digest, document }
}

/** False if another has just taken that number. */
export async function storeVersion(store: Store, { number, note, document, draftDigest }: Published) {
  const sealed = await store.seal.close(JSON.stringify(document))
  const stored = await store.db
    .insertInto('config_versions')
    .values({
      version: number,
      sealed,
      note,
      draft_digest: draftDigest,
      noticed_by: 0,
      used_by: 0,
      created_at: Date.now(),
    })
    .onConflict((conflict) => conflict.doNothing())
    .returning('version')
    .executeTakeFirst()
  await store.flush()
  return stored !== undefined
}

/** The numbers of the versions, latest first, but for those that servers have only refused. */
export async function usableNumbers({ db }: Store) {
  const rows = await db
    .selectFrom('config_versions')
    .select('version')
    .where((row) => row('refusal', 'is', null).or('used_by', '>', 0))
    .orderBy('version', 'desc')
    .execute()
  return rows.map(({ version }) => version)
}

/** What the servers have made of a version, for whoever published it. */
export const readUptake = ({ db }: Store, number: number) =>
  db
    .selectFrom('config_versions')
    .select(['noticed_by', 'used_by', 'refusal'])
    .where('version', '=', number)
    .executeTakeFirstOrThrow()

export async function noteUptake(
  { db }: Store,
  number: number,
  { noticed = 0, used = 0, refusal }: { noticed?: number; used?: number; refusal?: string | null },
) {
  await db
    .updateTable('config_versions')
    .set((row) => ({ noticed_by: row('noticed_by', '+', noticed), used_by: row('used_by', '+', used), refusal }))
    .where('version', '=', number)
    .execute()
}
