import { setTimeout as sleep } from 'node:timers/promises'
import { CompiledQuery, type Dialect, PostgresDialect } from 'kysely'
import pg from 'pg'
import type { Relay } from './store.ts'

const patience = {
  connectionTimeoutMillis: 10_000,
  query_timeout: 30_000,
  keepAlive: true,
  keepAliveInitialDelayMillis: 10_000,
}

export function postgres(url: string): Dialect {
  const types = new pg.TypeOverrides()
  // Times and sums, all far below 2^53.
  types.setTypeParser(pg.types.builtins.INT8, Number)
  const pool = new pg.Pool({ ...patience, connectionString: url, types, max: 10 })
  // A broken connection fails the query that next uses it. Unheard, its error would end the process.
  pool.on('error', () => {}).on('connect', (client) => client.on('error', () => {}))
  return new PostgresDialect({
    pool,
    // A node that stalls inside a transaction must let go of its locks well within a lease.
    onCreateConnection: async (connection) =>
      void (await connection.executeQuery(CompiledQuery.raw("set idle_in_transaction_session_timeout = '5s'"))),
  })
}

/** Carries messages between nodes by LISTEN and NOTIFY, in order, over one connection. While that is down, they are lost. */
export async function postgresRelay(url: string, warn: (error: unknown) => void): Promise<Relay> {
  let client: pg.Client | undefined
  let isClosed = false
  let waiting: string[] = []
  let isSending = false
  const relay: Relay = {
    send(message) {
      if (!client || waiting.length >= 10_000) return
      waiting.push(message)
      if (!isSending) void sendAll()
    },
    async close() {
      isClosed = true
      await client?.end()
    },
  }

  async function sendAll() {
    isSending = true
    while (waiting.length > 0) {
      const batch = waiting
      waiting = []
      await client
        ?.query("select pg_notify('pagehand', message) from unnest($1::text[]) as message", [batch])
        .catch(warn)
    }
    isSending = false
  }

  async function connect() {
    const fresh = new pg.Client({ ...patience, connectionString: url }).on('error', warn)
    await fresh.connect()
    const { rows } = await fresh.query('select pg_backend_pid() as id')
    fresh.on('notification', ({ processId, payload }) => processId !== rows[0].id && relay.onMessage?.(payload ?? ''))
    await fresh.query('listen pagehand')
    client = fresh.once('end', reconnect)
    if (isClosed) await fresh.end()
  }

  async function reconnect() {
    client = undefined
    while (!isClosed && !client)
      await sleep(500)
        .then(connect)
        .then(() => relay.onResume?.(), warn)
  }

  await connect()
  return relay
}
