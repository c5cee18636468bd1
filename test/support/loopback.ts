import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'

/** Serves `handle(request, response, body)` on a free loopback port until the test ends. */
export async function listen(t, handle) {
  const server = createServer(async (request, response) =>
    handle(request, response, await text(request).catch(() => '')),
  )
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.after(() => server.close().closeAllConnections())
  return `http://127.0.0.1:${server.address().port}`
}

let portsTried = 0

/**
 * A port for a server that starts later, or again. One that the system chose could meanwhile go to any other socket,
 * so each process has a hundred of its own, below the system's range.
 */
export async function freePort() {
  const port = 11_000 + (process.pid % 200) * 100 + (portsTried++ % 100)
  const server = createServer()
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening')
  } catch (error) {
    if (error.code === 'EADDRINUSE') return freePort()
    throw error
  }
  await once(server.close(), 'close')
  return port
}
