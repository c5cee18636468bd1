/** Runs a command with TEST_DATABASE_URL set to a PostgreSQL server on loopback, which lasts as long as it does. */
import { execFileSync, spawnSync } from 'node:child_process'
import { chownSync, existsSync, globSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { freePort } from './loopback.ts'

const places = [...globSync('/usr/lib/postgresql/*/bin'), ...process.env.PATH.split(delimiter)]
const programs = places.find((folder) => existsSync(join(folder, 'initdb')))
if (!programs) throw new Error('These tests need PostgreSQL. On Debian: apt-get install postgresql')

const folder = mkdtempSync(join(tmpdir(), 'pagehand-postgres-'))
// PostgreSQL refuses to run as root.
const nobody = process.getuid?.() === 0 ? { uid: 65_534, gid: 65_534 } : {}
if (nobody.uid) chownSync(folder, nobody.uid, nobody.gid)
const run = (program, ...args) =>
  execFileSync(join(programs, program), ['-D', folder, ...args], { ...nobody, cwd: folder })

const port = await freePort()
run('initdb', '--username=pagehand', '--auth=trust', '--encoding=UTF8', '--no-locale', '--no-sync')
run('pg_ctl', 'start', '-l', 'log', '-o', `-p ${port} -h 127.0.0.1 -k ${folder} -c fsync=off -c max_connections=300`)
try {
  const [command, ...args] = process.argv.slice(2)
  const env = {
    ...process.env,
    PATH: programs + delimiter + process.env.PATH,
    TEST_DATABASE_URL: `postgres://pagehand@127.0.0.1:${port}/postgres`,
  }
  process.exitCode = spawnSync(command, args, { env, stdio: 'inherit' }).status ?? 1
} finally {
  run('pg_ctl', 'stop', '-m', 'immediate')
  rmSync(folder, { recursive: true })
}
