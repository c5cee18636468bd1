import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { fileURLToPath } from 'node:url'
import { getRequestListener } from '@hono/node-server'
import type { Hono } from 'hono'
import type { Logger } from 'pino'
import { Chats } from '../chats/chats.ts'
import { OwnerError } from '../config/file.ts'
import { createApp } from '../http/app.ts'
import { Streams } from '../http/streams.ts'
import type { Parts } from '../projects/assemble.ts'
import { Project } from '../projects/project.ts'
import { startWorker } from '../runs/worker.ts'
import { openStore } from '../store/store.ts'

export interface ServerOptions {
  data: string
  host: string
  port: number
  log: Logger
  /** Adds routes of the caller's own. */
  extend?(app: Hono, project: Project): void
}

// The source and its build are both two folders below the package's root.
const publicFolder = fileURLToPath(new URL('../../dist/public', import.meta.url))

/** Wires a whole server together, and starts it. */
export async function startServer(document: unknown, parts: Parts, { data, host, port, log, extend }: ServerOptions) {
  const store = await openStore(data, parts.env).catch((error: Error) => {
    throw new OwnerError(`The data folder ${data} cannot be used: ${error.message}. Name another with --data.`)
  })
  const project = new Project('default', store)
  await project.publish(document, parts)

  const chats = new Chats(store.db)
  const streams = new Streams(chats, log)
  const app = createApp({ project, chats, streams, log, publicFolder })
  extend?.(app, project)
  const http = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false })).listen(port, host)
  await once(http, 'listening').catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'EADDRINUSE') throw new OwnerError(`Port ${port} is taken. Choose another with --port.`)
    throw new OwnerError(`Cannot listen on ${host}:${port} (${error.code}). Check --host and --port.`)
  })
  const worker = startWorker(chats, project, log)

  const shownHost = ['0.0.0.0', '::'].includes(host) ? '127.0.0.1' : host.includes(':') ? `[${host}]` : host
  return {
    project,
    url: `http://${shownHost}:${(http.address() as AddressInfo).port}`,
    async stop() {
      http.close()
      streams.close()
      await worker.stop()
      // A command that is cut off here is sent again, and counts once.
      http.closeAllConnections()
      await project.close()
      await store.db.destroy()
    },
  }
}
