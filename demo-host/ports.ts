import { once } from 'node:events'
import { createServer, type Server } from 'node:net'

/** A port, with the environment variable that chooses it. */
export interface Port {
  number: number
  variable: string
}

export function portFrom(variable: string, fallback: number): Port {
  const number = Number(process.env[variable] || fallback)
  if (!Number.isInteger(number) || number < 1 || number > 65_535) {
    throw new Error(`${variable} must be a number from 1 to 65535, not "${process.env[variable]}".`)
  }
  return { number, variable }
}

export async function listen(server: Server, { number, variable }: Port) {
  try {
    await once(server.listen(number, '127.0.0.1'), 'listening')
  } catch (cause) {
    const { code } = cause as NodeJS.ErrnoException
    const fault = code === 'EADDRINUSE' ? 'is in use' : `cannot be opened (${code})`
    throw new Error(`Port ${number} ${fault}. Set ${variable} to a free port and start again.`, { cause })
  }
}

export async function mustBeFree(port: Port) {
  const probe = createServer()
  await listen(probe, port)
  await once(probe.close(), 'close')
}
