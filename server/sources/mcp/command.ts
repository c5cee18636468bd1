import type { ChildProcessWithoutNullStreams } from 'node:child_process'
import { once } from 'node:events'
import { type JSONRPCMessage, ReadBuffer, serializeMessage, type Transport } from '@modelcontextprotocol/client'
import { getDefaultEnvironment } from '@modelcontextprotocol/client/stdio'
import { spawn } from 'cross-spawn'
import { Broken, largestMessage, Unsent } from './failures.ts'

export interface Command {
  command: string
  args: string[]
  env: Record<string, string>
  cwd: string
}

const hasGroups = process.platform !== 'win32'
/** How long a command has to end, after each way of asking. */
const graceMs = 1_000

const running = new Set<CommandTransport>()
process.on('exit', () => {
  for (const transport of running) transport.signal('SIGKILL')
})

/**
 * MCP over a command's standard streams. The client's own transport ends only the process that it started, which
 * for npx and uvx is a launcher. This one gives the command a process group, and ends all of that.
 */
export class CommandTransport implements Transport {
  onmessage?: Transport['onmessage']
  onclose?: Transport['onclose']
  /** Why it stopped, with its last words. */
  ending?: Broken
  readonly #command: Command
  readonly #buffer = new ReadBuffer({ maxBufferSize: largestMessage })
  readonly #gone = Promise.withResolvers<void>()
  #child?: ChildProcessWithoutNullStreams
  #lastWords = ''

  constructor(command: Command) {
    this.#command = command
  }

  async start() {
    const { command, args, env, cwd } = this.#command
    const options = { cwd, env: { ...getDefaultEnvironment(), ...env }, detached: hasGroups, windowsHide: true }
    const child = spawn(command, args, options)
    if (!child.pid) {
      const [{ code }] = await once(child, 'error')
      throw new Broken(`The command cannot be started (${code}). Check "command" and "cwd".`)
    }
    this.#child = child
    running.add(this)

    child.stdout.on('data', (chunk: Buffer) => this.#receive(chunk))
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.#lastWords = (this.#lastWords + text).slice(-32_000)
    })
    // These tell nothing that the exit does not.
    for (const emitter of [child, child.stdin]) emitter.on('error', () => {})
    child.once('exit', () => {
      this.signal('SIGKILL')
      // A process that left the group may still hold the pipes.
      setTimeout(() => {
        child.stdout.destroy()
        child.stderr.destroy()
      }, graceMs).unref()
    })
    child.once('close', (code, signal) => {
      running.delete(this)
      this.ending ??= new Broken(`The command ended (${signal ?? `exit code ${code}`}).`, this.#lastWords)
      this.#gone.resolve()
      this.onclose?.()
    })
  }

  async send(message: JSONRPCMessage) {
    if (!this.#child?.stdin.writable) throw new Unsent(this.ending)
    this.#child.stdin.write(serializeMessage(message))
  }

  /** As the specification asks: first the end of its input, then SIGTERM, then SIGKILL. */
  async close() {
    if (!running.has(this)) return
    this.#child?.stdin.end()
    const steps = [
      setTimeout(() => this.signal('SIGTERM'), graceMs),
      setTimeout(() => this.signal('SIGKILL'), 2 * graceMs),
    ]
    await this.#gone.promise
    steps.forEach(clearTimeout)
  }

  signal(signal: NodeJS.Signals) {
    try {
      if (hasGroups && this.#child?.pid) process.kill(-this.#child.pid, signal)
      else this.#child?.kill(signal)
    } catch {
      // The group is empty already.
    }
  }

  #receive(chunk: Buffer) {
    try {
      this.#buffer.append(chunk)
    } catch {
      this.ending = new Broken(`The command sent a message of over ${largestMessage} bytes.`)
      return this.signal('SIGKILL')
    }
    for (let message = this.#next(); message; message = this.#next()) this.onmessage?.(message)
  }

  #next() {
    for (;;) {
      try {
        return this.#buffer.readMessage()
      } catch {
        // Many servers also log to their output. The line has been consumed.
      }
    }
  }
}
