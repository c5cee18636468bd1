import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'

const bin = join(import.meta.dirname, '../dist/server/bin.js')
const config = join(import.meta.dirname, 'pagehand.yaml')

/** Runs `pagehand serve`, as an owner would. `env` holds what pagehand.yaml reads. */
export function startPagehand({ port, data, env }: { port: number; data: string; env: NodeJS.ProcessEnv }) {
  if (!existsSync(bin)) throw new Error('Pagehand is not built. Run `npm run build` first.')

  const child = spawn(process.execPath, [bin, 'serve', '--config', config, '--data', data, '--port', `${port}`], {
    // A DATABASE_URL in the shell belongs to some other project, and the demo must not make tables there.
    env: { ...process.env, DATABASE_URL: undefined, ...env },
    stdio: ['ignore', 'inherit', 'inherit'],
  })
  const exited = once(child, 'exit')
  const running = () => child.exitCode === null && child.signalCode === null

  /** False if the server ends first. */
  async function ready() {
    const deadline = Date.now() + 60_000
    while (running()) {
      const health = await fetch(`http://127.0.0.1:${port}/healthz`, { signal: AbortSignal.timeout(2000) }).catch(
        () => {},
      )
      if (health?.ok) return true
      if (Date.now() > deadline) throw new Error('The Pagehand server did not become ready within a minute.')
      await sleep(100)
    }
    return false
  }

  async function stop() {
    child.kill('SIGTERM')
    const force = setTimeout(() => child.kill('SIGKILL'), 10_000)
    await exited
    clearTimeout(force)
  }

  return { ready, exited, stop }
}
