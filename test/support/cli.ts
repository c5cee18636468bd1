import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { stringify } from 'yaml'
import { scratchFolder } from './server.ts'
import { until } from './wait.ts'

export const root = fileURLToPath(new URL('../..', import.meta.url))
export const builtCli = join(root, 'dist/server/bin.js')

/** No key of whoever runs the tests reaches a process that they start. */
export const cleanEnv = { PATH: process.env.PATH, NODE_COMPILE_CACHE: join(root, 'node_modules/.cache/compiled') }

/** A new folder whose pagehand.yaml is that text, those bytes, or that object as YAML. */
export function folderWith(config) {
  const folder = scratchFolder()
  writeFileSync(join(folder, 'pagehand.yaml'), config.constructor === Object ? stringify(config) : config)
  return folder
}

export const runCli = (cwd, args, { env = {}, cli = builtCli } = {}) =>
  new Promise((resolve) => {
    execFile(process.execPath, [cli, ...args], { cwd, env: { ...cleanEnv, ...env } }, (error, stdout, stderr) =>
      resolve({ code: error?.code ?? 0, stdout, stderr }),
    )
  })

/** Starts a server process, and resolves when it has printed its address. */
export async function startCli(t, cwd, args, { env = {}, cli = builtCli } = {}) {
  const child = spawn(process.execPath, [cli, ...args], { cwd, env: { ...cleanEnv, ...env } })
  const exited = once(child, 'exit')
  const server = {
    output: '',
    pid: child.pid,
    signal: (signal) => child.kill(signal),
    async stop(signal = 'SIGTERM') {
      child.kill(signal)
      return (await exited)[0]
    },
  }
  t.after(() => server.stop())
  for (const stream of [child.stdout, child.stderr])
    stream.on('data', (data) => Object.assign(server, { output: server.output + data }))
  const [url] = await until(
    () => /http:\/\/[\w.]+:\d+/.exec(server.output),
    () => server.output,
  )
  return Object.assign(server, { url })
}
