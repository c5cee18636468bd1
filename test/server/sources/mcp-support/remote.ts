import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { getRequestListener } from '@hono/node-server'
import { createMcpHandler, WebStandardStreamableHTTPServerTransport } from '@modelcontextprotocol/server'
import { serverOf } from './tools.ts'

export const protocols = ['2026', 'sessions', 'sse']

/**
 * An MCP server on loopback that speaks one of `protocols` and no other. It notes every request, and each call that
 * ran. `intercept(request, message)` may answer in its place.
 */
export async function startRemote(t, protocol, tools, options = {}) {
  const sessions = new Map()
  const remote = { tools, sessions, requests: [], ran: [], intercept: undefined }
  const make = () => serverOf(tools, { ...options, oncall: (name) => remote.ran.push(name) })
  const modern = createMcpHandler(make, { legacy: 'reject' })
  const serve = { 2026: modern.fetch, sessions: withSessions(make, sessions), sse: overSse(make, sessions) }[protocol]

  const answer = async (request) => {
    const message = request.method === 'POST' ? await request.clone().json() : {}
    const { url, method, headers } = request
    remote.requests.push({ url, method: message.method ?? method, headers: Object.fromEntries(headers) })
    const response = (await remote.intercept?.(request, message)) ?? (await serve(request))
    response.headers.set('connection', 'close')
    return response
  }
  const http = createServer(getRequestListener(answer, { overrideGlobalObjects: false }))
  await once(http.listen(0, '127.0.0.1'), 'listening')
  const { port } = http.address()
  const stop = () => {
    sessions.clear()
    http.close().closeAllConnections()
  }
  t.after(stop)

  return Object.assign(remote, {
    url: `http://127.0.0.1:${port}/mcp`,
    stop,
    start: () => once(http.listen(port, '127.0.0.1'), 'listening'),
    sent: (method) => remote.requests.filter((request) => request.method === method),
    announce() {
      modern.notify.toolsChanged()
      for (const { server } of sessions.values()) server.sendToolListChanged()
    },
  })
}

const withSessions = (make, sessions) => async (request) => {
  const id = request.headers.get('mcp-session-id')
  if (id) return sessions.get(id)?.transport.handleRequest(request) ?? new Response('No such session', { status: 404 })
  const server = make()
  const transport = new WebStandardStreamableHTTPServerTransport({
    sessionIdGenerator: randomUUID,
    onsessioninitialized: (id) => sessions.set(id, { server, transport }),
    onsessionclosed: (id) => sessions.delete(id),
  })
  await server.connect(transport)
  return transport.handleRequest(request)
}

/** The server package no longer has this transport. */
const overSse = (make, sessions) => async (request) => {
  if (request.method === 'POST') {
    const session = sessions.get(new URL(request.url).searchParams.get('session'))
    session?.transport.onmessage(await request.json(), { request })
    return new Response(null, { status: session ? 202 : 404 })
  }
  const id = randomUUID()
  const server = make()
  const stream = new ReadableStream({
    async start(controller) {
      const emit = (event, data) => controller.enqueue(Buffer.from(`event: ${event}\ndata: ${data}\n\n`))
      const transport = { start() {}, close() {}, send: async (message) => emit('message', JSON.stringify(message)) }
      await server.connect(transport)
      sessions.set(id, { server, transport })
      emit('endpoint', `/messages?session=${id}`)
    },
    cancel: () => void sessions.delete(id),
  })
  return new Response(stream, { headers: { 'content-type': 'text/event-stream' } })
}
