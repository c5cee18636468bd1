import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Kysely, PostgresAdapter, sql } from 'kysely'
import { flusher } from './flush.ts'
import { migrate } from './migrations.ts'
import { openSeal, type Seal } from './seal.ts'
import { lockFile, sqlite } from './sqlite.ts'
import type { Database, Tables } from './tables.ts'

export interface Store {
  db: Database
  seal: Seal
  /** Resolves once all that has been committed would outlast a power cut. */
  flush(): Promise<void>
}

/** Tells the other nodes of the same database. A message is under 8,000 bytes. */
export interface Relay {
  send(message: string): void
  onMessage?(message: string): void
  /** Messages may have been missed. */
  onResume?(): void
  close(): Promise<void>
}

export const databaseFile = (folder: string) => join(folder, 'pagehand.db')

/** Opens the PostgreSQL store that `env` names, or else the SQLite store in `folder`. Makes and migrates it as needed. */
export async function openStore(
  folder: string,
  { DATABASE_URL: url, PAGEHAND_SECRET: secret }: NodeJS.ProcessEnv,
): Promise<Store> {
  if (secret && secret.length < 32) throw new Error('PAGEHAND_SECRET must be 32 characters or more')
  if (url && !/^postgres(ql)?:\/\//.test(url))
    throw new Error('DATABASE_URL must start with postgres://, or be unset for SQLite')
  if (url && !secret) throw new Error('Set PAGEHAND_SECRET to 32 or more random characters, the same on every node')
  const isNew = !url && (await mkdir(folder, { recursive: true, mode: 0o700 }))
  // It holds the chats and a key, and by default lies in the owner's own repository.
  if (isNew) await writeFile(join(folder, '.gitignore'), '*\n')

  const seal = await openSeal(join(folder, 'secret.key'), secret)
  const dialect = url ? (await import('./postgres.ts')).postgres(url) : sqlite(databaseFile(folder))
  const db = new Kysely<Tables>({ dialect })
  await migrate(db)
  return { db, seal, flush: url ? async () => {} : flusher(databaseFile(folder)) }
}

/** Joins the nodes of a PostgreSQL store. A SQLite store has one node, so there it keeps any second one out. */
export async function joinStore(
  folder: string,
  { DATABASE_URL: url }: NodeJS.ProcessEnv,
  warn: (error: unknown) => void,
): Promise<Relay> {
  if (url) return (await import('./postgres.ts')).postgresRelay(url, warn)
  const unlock = lockFile(join(folder, 'server.lock'))
  return { send() {}, close: async () => unlock() }
}

export const isPostgres = (db: Database) => db.getExecutor().adapter instanceof PostgresAdapter

/** SQLite overwrites what is deleted, but its log keeps the earlier pages until it is emptied. */
export async function eraseTraces(db: Database) {
  if (!isPostgres(db)) await sql`pragma wal_checkpoint(truncate)`.execute(db)
}
