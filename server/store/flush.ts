import { open } from 'node:fs/promises'

/**
 * Returns a function that resolves once all that was committed before it was called is on the disk.
 * SQLite's own flush would stop the whole server at every commit. This one runs beside it, and serves every commit
 * that came meanwhile.
 */
export function flusher(databaseFile: string) {
  let last = Promise.resolve()
  let next: Promise<void> | undefined

  async function flush() {
    next = undefined
    // SQLite holds no lock on the log, so closing it here releases none.
    const log = await open(`${databaseFile}-wal`, 'r+')
    await log.datasync().finally(() => log.close())
  }

  return () => {
    next ??= last.then(flush, flush)
    last = next
    return next
  }
}
