// A local MCP server. `new` refuses the old handshake, and `stubborn` ends only when it is killed.
import { appendFileSync } from 'node:fs'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { says, serverOf } from './tools.ts'

const has = (flag) => process.argv.includes(flag)
if (has('stubborn')) {
  process.on('SIGTERM', () => {})
  setTimeout(() => process.exit(), 30_000)
}
console.log('Starting up\n{"level":"info"}')

const tools = {
  about: { run: () => says({ pid: process.pid, cwd: process.cwd(), env: process.env, args: process.argv.slice(2) }) },
  flood: { run: () => says('x'.repeat(11_000_000)) },
  crash: {
    run() {
      appendFileSync('crashes', 'crash\n')
      console.error(`The database refused ${process.env.DATABASE_KEY}`)
      process.exit(3)
    },
  },
}
serveStdio(() => serverOf(tools), { legacy: has('new') ? 'reject' : 'serve' })
