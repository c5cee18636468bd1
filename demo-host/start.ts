import { randomUUID } from 'node:crypto'
import { createServer } from 'node:http'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { getRequestListener } from '@hono/node-server'
import { modelFrom } from './model.ts'
import { startPagehand } from './pagehand-server.ts'
import { portal } from './portal/app.ts'
import { listen, mustBeFree, portFrom } from './ports.ts'
import { openStore } from './shop/store.ts'
import { standIn } from './stand-in/app.ts'
import { prompts } from './stand-in/scenes/index.ts'

async function runDemo() {
  const port = portFrom('PORT', 4100)
  const pagehandPort = portFrom('PAGEHAND_PORT', 4101)
  const data = resolve(process.env.DEMO_DATA || join(import.meta.dirname, '.pagehand'))
  const address = `http://127.0.0.1:${port.number}`
  const realModel = modelFrom(process.env)
  const model = realModel ?? { provider: 'openai-compatible', name: 'scripted', baseUrl: `${address}/stand-in/v1` }

  const assistant = { model: realModel?.name, prompts }
  const secrets = { identity: randomUUID(), parcelToken: randomUUID() }
  const app = portal({ store: openStore(data), assistant, secrets, pagehandPort: pagehandPort.number })
  if (!realModel) app.route('/stand-in/v1', standIn())

  const interrupted = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve))
  const server = createServer(getRequestListener(app.fetch))
  let pagehand: ReturnType<typeof startPagehand> | undefined
  try {
    await listen(server, port)
    // Otherwise whatever holds that port could answer /healthz.
    await mustBeFree(pagehandPort)
    pagehand = startPagehand({
      port: pagehandPort.number,
      data,
      env: {
        SHOP_PORT: `${port.number}`,
        IDENTITY_SECRET: secrets.identity,
        PARCEL_TOKEN: secrets.parcelToken,
        CHAT_TITLE: realModel ? 'Shop assistant' : 'Shop assistant (scripted)',
        MODEL_PROVIDER: model.provider,
        MODEL_NAME: model.name,
        MODEL_BASE_URL: model.baseUrl,
        MODEL_KEY: model.apiKey,
      },
    })

    if (await Promise.race([pagehand.ready(), interrupted.then(() => false)])) {
      console.log(`\nThe demo is at ${address}/orders/1042`)
      console.log(
        realModel ? `Model: ${model.name}` : 'Model: a scripted stand-in. docs/demo.md shows how to use a real one.',
      )
      console.log('Ctrl-C stops it.\n')
    }
    // Ctrl-C reaches both processes, and the other one may end before this one has heard it.
    const crashed = pagehand.exited.then(() => sleep(100)).then(() => true)
    if (await Promise.race([crashed, interrupted.then(() => false)])) {
      throw new Error('The Pagehand server has stopped, so the demo stops too.')
    }
  } finally {
    // Pagehand goes first: a step in progress may still need the shop or the stand-in.
    await pagehand?.stop()
    server.close().closeAllConnections()
  }
}

try {
  await runDemo()
} catch (error) {
  console.error(error instanceof Error ? error.message : error)
  process.exitCode = 1
}
