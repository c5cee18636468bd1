import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { Agent, request } from 'node:http'
import { json } from 'node:stream/consumers'
import { createGunzip } from 'node:zlib'
import { folderWith, startCli } from '../../support/cli.ts'
import { databaseEnv } from '../../support/database.ts'
import { listen } from '../../support/loopback.ts'
import { configFor } from '../../support/server.ts'

const event = (delta, more = '') => `data: {"choices":[{"index":0,"delta":${JSON.stringify(delta)}${more}}]}\n\n`

/**
 * Runs `measure` against the built server on a new store. Its model answers at once, and then writes `deltas` more
 * pieces at 50 a second. Model and visitors are kept light, since they share the machine with the server.
 */
export async function withServer({ deltas = 0, onRequest = (_body) => {} }, measure) {
  await using stack = new AsyncDisposableStack()
  const scope = { after: (close) => stack.defer(close) }
  const model = await listen(scope, (_, response, body) => {
    onRequest(body)
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(event({ content: 'Sure' }))
    let left = deltas
    const writing = setInterval(() => {
      if (left-- > 0) return response.write(event({ content: ' and' }))
      clearInterval(writing)
      response.end(`${event({}, ',"finish_reason":"stop"')}data: [DONE]\n\n`)
    }, 20)
  })
  const folder = folderWith(configFor({ url: model }))
  const env = await databaseEnv()
  const start = async () => {
    const server = await startCli(scope, folder, ['serve', '--port', '0'], { env })
    const ps = (field) => execFileSync('ps', ['-o', `${field}=`, '-p', `${server.pid}`], { encoding: 'utf8' })
    return Object.assign(server, { megabytes: () => Math.round(Number(ps('rss')) / 1024) })
  }
  const agent = new Agent({ keepAlive: true, timeout: 2_000 })
  stack.defer(() => agent.destroy())
  return await measure({ server: await start(), start, folder, env, connect: (url) => connect(url, agent) })
}

/** A visitor with a chat, a page and an open stream. */
async function connect(url, agent) {
  const [token, tab] = [randomUUID(), randomUUID()]
  async function ask(path, body = undefined) {
    const headers = { authorization: `Bearer ${token}`, 'accept-encoding': 'gzip' }
    const options = { agent, method: body ? 'POST' : 'GET', headers }
    const [response] = await once(
      request(`${url}/api/portals/shop/chats${path}`, options).end(JSON.stringify(body)),
      'response',
    )
    const content = response.headers['content-encoding'] ? response.pipe(createGunzip()) : response
    if (response.statusCode !== 200) throw new Error(JSON.stringify(await json(content)))
    return content
  }
  const { id } = await json(await ask('', {}))
  const command = async (fields) => json(await ask(`/${id}/commands`, { id: randomUUID(), tab, ...fields }))
  await command({
    type: 'page',
    page: { url: 'https://shop.test/', title: 'Shop', tools: [] },
    timeZone: 'UTC',
    language: 'en',
  })

  const stream = (await ask(`/${id}/events?after=0&tab=${tab}`))
    .setEncoding('utf8')
    .on('error', () => {})
    .resume()
  const hears = (words) =>
    new Promise((resolve) => {
      stream.on('data', function listen(piece) {
        if (piece.includes(words)) resolve(stream.off('data', listen) && performance.now())
      })
    })

  return {
    id,
    isConnected: () => !stream.destroyed,
    /** Resolves when the reply has ended, with the milliseconds until its first word. */
    async say(text) {
      const began = performance.now()
      const [firstWord] = await Promise.all([
        hears('"text":"Sure'),
        hears('"state":"done"'),
        command({ type: 'send', text }),
      ])
      return firstWord - began
    },
  }
}

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1]
