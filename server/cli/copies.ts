import { existsSync } from 'node:fs'
import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { sql } from 'kysely'
import { environmentFor, OwnerError } from '../config/file.ts'
import { copyStore } from '../store/copy.ts'
import { isPostgres, joinStore } from '../store/store.ts'
import { blameStore, dataFolder, withStore } from './data.ts'
import type { Options } from './options.ts'
import { table } from './output.ts'

export const backup = (options: Options, file: string) =>
  withStore(options, async ({ db }) => {
    if (isPostgres(db)) throw new OwnerError('Back PostgreSQL up with its own pg_dump.')
    // Made first, so that it is private from its first byte, and so that nothing is overwritten.
    await writeFile(file, '', { flag: 'wx', mode: 0o600 }).catch((error: NodeJS.ErrnoException) => {
      throw new OwnerError(`${file} was not written. ${error.code === 'EEXIST' ? 'It exists already.' : error.message}`)
    })
    await sql`vacuum into ${file}`.execute(db)
    console.log(`Wrote ${file}.`)
  })

export async function move(options: Options) {
  const folder = dataFolder(options)
  const env = await environmentFor(options.config, process.env)
  if (!env.DATABASE_URL) throw new OwnerError('Set DATABASE_URL to the PostgreSQL database to move into.')
  // PostgreSQL needs PAGEHAND_SECRET, but a folder with a key of its own was sealed with that.
  const asBefore = {
    DATABASE_URL: undefined,
    ...(existsSync(join(folder, 'secret.key')) && { PAGEHAND_SECRET: undefined }),
  }

  await withStore(
    options,
    async (from) => {
      const alone = await joinStore(folder, asBefore, () => {}).catch(() => {
        throw new OwnerError(`A server is using ${folder}. Stop it first, so that nothing is left behind.`)
      })
      await withStore(options, async (to) => {
        console.log(table(await copyStore(from, to).catch(blameStore(folder, env))).join('\n'))
      })
      await alone.close()
      console.log(`All of it is in PostgreSQL now, and ${folder} is as it was. Serve with DATABASE_URL from here on.`)
    },
    { overrides: asBefore },
  )
}
