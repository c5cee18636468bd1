import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { fileURLToPath } from 'node:url'
import { getRequestListener } from '@hono/node-server'
import type { Hono } from 'hono'
import type { Logger } from 'pino'
import { Chats } from '../chats/chats.ts'
import { Feed } from '../chats/feed.ts'
import { voidLeases } from '../chats/leases.ts'
import { OwnerError } from '../config/file.ts'
import { Addresses } from '../http/addresses.ts'
import { createApp } from '../http/app.ts'
import { Streams } from '../http/streams.ts'
import { startHousekeeping } from '../privacy/housekeeping.ts'
import type { Parts } from '../projects/assemble.ts'
import { Versions } from '../projects/versions.ts'
import { startWorker } from '../runs/worker.ts'
import type { Seal } from '../store/seal.ts'
import { isPostgres, joinStore, openStore } from '../store/store.ts'
import { startCourier } from '../webhooks/courier.ts'
import { blameStore } from './data.ts'

export interface ServerOptions {
  data: string
  host: string
  port: number
  trustProxy?: string[]
  log: Logger
  /** Adds routes of the caller's own. */
  extend?(app: Hono, versions: Versions): void
}

// The source and its build are both two folders below the package's root.
const publicFolder = fileURLToPath(new URL('../../dist/public', import.meta.url))

/** Wires a whole server together, and starts it. */
export async function startServer(document: unknown, parts: Parts, options: ServerOptions) {
  const { data, host, port, log, extend } = options
  const env = await parts.environment()
  const store = await openStore(data, env).catch(blameStore(data, env))
  const addresses = trusting(options, store.seal)
  const relay = await joinStore(data, env, (err) => log.warn({ err }, 'The link to the other nodes is down')).catch(
    blameStore(data, env),
  )
  if (!isPostgres(store.db)) await voidLeases(store.db)
  const versions = new Versions(store, parts, log)
  async function release() {
    await versions.close()
    await store.db.destroy()
    await relay.close()
  }
  /** An open connection would keep the process alive. */
  async function abandon(error: unknown): Promise<never> {
    await release()
    throw error
  }
  await versions.start(document).catch(abandon)

  const chats = new Chats(store, new Feed(relay))
  const streams = new Streams(chats, log)
  const clientCalls = new Set<Promise<unknown>>()
  const app = createApp({
    versions,
    chats,
    streams,
    clientCalls,
    addresses,
    log,
    publicFolder,
    ownerToken: env.PAGEHAND_TOKEN,
  })
  extend?.(app, versions)
  const http = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false })).listen(port, host)
  // Ends a connection on which an answer has long stopped being read. A live stream's heartbeat is well within it.
  http.timeout = 60_000
  await once(http, 'listening')
    .catch((error: NodeJS.ErrnoException) => {
      streams.close()
      if (error.code === 'EADDRINUSE') throw new OwnerError(`Port ${port} is taken. Choose another with --port.`)
      throw new OwnerError(`Cannot listen on ${host}:${port} (${error.code}). Check --host and --port.`)
    })
    .catch(abandon)
  const jobs = [
    startWorker(chats, versions, log),
    startHousekeeping(chats, versions, log),
    startCourier(store.db, versions, log),
  ]

  const shownHost = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host.includes(':') ? `[${host}]` : host
  return {
    versions,
    url: `http://${shownHost}:${(http.address() as AddressInfo).port}`,
    async stop() {
      http.close()
      streams.close()
      await Promise.all([...jobs.map((job) => job.stop()), Promise.allSettled(clientCalls)])
      // A command that is cut off here is sent again, and counts once.
      http.closeAllConnections()
      await release()
    },
  }
}

function trusting({ trustProxy = [], log }: ServerOptions, seal: Seal) {
  try {
    return new Addresses(trustProxy, seal, log)
  } catch (error) {
    throw new OwnerError(
      `--trust-proxy: ${(error as Error).message}. Give addresses, ranges such as 10.0.0.0/8, or loopback.`,
    )
  }
}
