import { setFlagsFromString } from 'node:v8'
import { collectDefaultMetrics } from 'prom-client'
import { withConfiguration } from './configuration.ts'
import { dataFolder } from './data.ts'
import { createLog } from './log.ts'
import type { Options } from './options.ts'
import { type ServerOptions, startServer } from './server.ts'

export async function serve(options: Options) {
  const { server, log } = await runUntilSignalled(options)
  log.info({ url: server.url }, `Pagehand is listening on ${server.url}`)
}

export async function runUntilSignalled(options: Options, extend?: ServerOptions['extend']) {
  // V8 would grow its space for new objects to over 100 MB, which a server of short requests gains nothing from.
  setFlagsFromString('--semi-space-growth-factor=1')
  const log = createLog()
  collectDefaultMetrics()
  // The SDK would print these in a format of its own.
  globalThis.AI_SDK_LOG_WARNINGS = ({ warnings, model }) =>
    log.warn({ model, warnings }, "The model's provider gave a warning")

  const data = dataFolder(options)
  const server = await withConfiguration(options.config, (document, parts) =>
    startServer(document, parts, { ...options, data, log, extend }),
  )
  // The listeners stay, because Ctrl-C often arrives twice: from the terminal, and from whatever started this.
  void new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve))
    .then(server.stop)
    .then(() => process.exit(0))
  return { server, log }
}
