import { DatabaseSync, type SQLInputValue, type StatementSync } from 'node:sqlite'
import {
  CompiledQuery,
  type DatabaseConnection,
  type Dialect,
  SqliteAdapter,
  type SqliteDatabase,
  SqliteDialect,
  SqliteDriver,
  type SqliteStatement,
} from 'kysely'

/** Kysely over Node's own SQLite, so that nothing has to be compiled on install. */
export function sqlite(file: string): Dialect {
  const config = { database: async () => open(file) }
  return Object.assign(new SqliteDialect(config), {
    createDriver: () => new WriterDriver(config),
    createAdapter: () => new TransactionalAdapter(),
  })
}

function open(file: string): SqliteDatabase {
  const database = new DatabaseSync(file, { timeout: 5_000 })
  // What must outlast a power cut is flushed by `flusher`.
  database.exec(
    'pragma journal_mode = wal; pragma synchronous = normal; pragma foreign_keys = on; pragma secure_delete = on',
  )
  // Preparing costs more than running, and a statement's memory is freed only when it is collected.
  const prepared = new Map<string, SqliteStatement>()
  return {
    close: () => database.close(),
    get inTransaction() {
      return database.isTransaction
    },
    prepare(sql) {
      const statement = prepared.get(sql) ?? adapt(database.prepare(sql))
      // A list of values makes another text for each length.
      if (prepared.size >= 200) prepared.clear()
      prepared.set(sql, statement)
      return statement
    },
  }
}

const adapt = (statement: StatementSync): SqliteStatement => ({
  reader: statement.columns().length > 0,
  all: (values) => statement.all(...(values as SQLInputValue[])),
  run: (values) => statement.run(...(values as SQLInputValue[])),
  iterate: (values) => statement.iterate(...(values as SQLInputValue[])),
})

class WriterDriver extends SqliteDriver {
  /** A transaction that starts as a reader fails, instead of waiting, when another process writes first. */
  override async beginTransaction(connection: DatabaseConnection) {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'))
  }
}

class TransactionalAdapter extends SqliteAdapter {
  /** So that a crash never leaves half a migration. */
  override get supportsTransactionalDdl() {
    return true
  }
}

/** Held until it is released or the process ends, however it ends. Returns how to release it. */
export function lockFile(file: string) {
  // Long enough for a server that is stopping to have stopped.
  const lock = new DatabaseSync(file, { timeout: 3_000 })
  try {
    lock.exec('begin exclusive')
  } catch (cause) {
    throw new Error('Another server is using it. Several servers need PostgreSQL', { cause })
  }
  return () => lock.close()
}
