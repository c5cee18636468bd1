import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { setTimeout } from 'node:timers/promises'
import { createBuilder } from 'vite'
import { hello, port } from '../../../protocol/link.ts'

/** Says hello, and hands the port that it gets to the test, which plays the widget. */
const widgetPage = `<!doctype html><script>
  addEventListener('message', ({ data, ports }) => {
    if (data === '${port}') top.postMessage({ portal: location.pathname.split('/').pop() }, '*', [...ports])
  })
  parent.postMessage('${hello}', '*')
</script>`

/** Stands in for Pagehand's server, on an origin of its own, with the bridge built from the present source. */
const standIn = createServer(async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, 'http://stand-in')
  const send = (type, body, headers) =>
    response.writeHead(200, { 'content-type': type, 'access-control-allow-origin': '*', ...headers }).end(body)
  const refused = pathname.includes('/refused')

  if (pathname.endsWith('/embedding')) {
    send('application/json', JSON.stringify(refused ? { problem: `Add ${searchParams.get('origin')} to origins` } : {}))
  } else if (pathname.startsWith('/widget/')) {
    send('text/html', widgetPage, refused && { 'content-security-policy': "frame-ancestors 'none'" })
  } else {
    built ??= buildBridge()
    const code = (await built).get(pathname)
    if (code) send('text/javascript', code)
    else response.writeHead(404).end()
  }
})
let built

export const standInServer = {
  name: 'stand-in-server',
  serverStart: () => once(standIn.listen(0, '127.0.0.1'), 'listening'),
  serverStop() {
    standIn.close()
    standIn.closeAllConnections()
  },
}

const pages = new Map()

/** Runner middleware. A test puts a page at /host/ID, and gets it back at every address below that. */
export async function hostPages(context, next) {
  // WebMCP needs this header, which Firefox does not assume, and an origin's first page decides it for all.
  context.set('origin-agent-cluster', '?1')
  const [, folder, id, name] = context.path.split('/')

  if (folder === 'stand-in') {
    context.body = `http://127.0.0.1:${standIn.address().port}`
  } else if (folder !== 'host') {
    await next()
  } else if (context.method === 'PUT') {
    pages.set(id, await json(context.req))
    context.status = 204
  } else {
    if (name === 'slow') await setTimeout(1000)
    const { html, headers } = pages.get(id)
    // Past the runner, which would add a script of its own.
    context.respond = false
    context.res.writeHead(200, { 'content-type': 'text/html; charset=utf-8', ...headers }).end(html)
  }
}

async function buildBridge() {
  const configFile = join(import.meta.dirname, '../../../vite.config.ts')
  const builder = await createBuilder({ configFile, logLevel: 'warn', build: { write: false } })
  const results = await Promise.all(
    ['loader', 'frame', 'module'].map((name) => builder.build(builder.environments[name])),
  )
  return new Map(results.flat().flatMap(({ output }) => output.map(({ fileName, code }) => [`/${fileName}`, code])))
}
