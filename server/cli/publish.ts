import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { ConfigFaults } from '../config/faults.ts'
import { OwnerError } from '../config/file.ts'
import {
  digestOf,
  type Published,
  pollMs,
  readUptake,
  readVersion,
  storeVersion,
  usableNumbers,
} from '../projects/archive.ts'
import type { Assembly } from '../projects/assemble.ts'
import { isPostgres, type Store } from '../store/store.ts'
import { changesFrom } from './changes.ts'
import { partsFor, withConfiguration } from './configuration.ts'
import { withStore } from './data.ts'
import { withAssembly } from './inspect.ts'
import type { Options } from './options.ts'
import { plain, print } from './output.ts'

/** How long a server may take to notice a version, and to load it. */
const patienceMs = { notice: 2_000, load: 120_000 }

export async function publish(options: Options, { dryRun }: { dryRun?: boolean }) {
  const document = await withConfiguration(options.config, async (draft, parts) => {
    await withAssembly(draft, parts, warnOfUnreachable)
    return draft
  })
  async function use(store: Store) {
    const latest = await openVersion(store)
    await showChanges(store, document)
    if (!dryRun) await follow(store, latest, { document, note: 'from the file', draftDigest: digestOf(document) })
  }
  await withStore(options, use, { mayBeNew: true })
}

export const rollback = (options: Options, wanted?: number) =>
  withStore(options, async (store) => {
    const latest = await openVersion(store)
    const earlier = latest && (await (wanted === undefined ? lastUnlike(store, latest) : openVersion(store, wanted)))
    if (!earlier) throw new OwnerError('There is no such earlier version. "pagehand versions" lists them.')
    const { number, document } = earlier
    await withAssembly(document, partsFor(options.config), warnOfUnreachable).catch((error) => {
      throw error instanceof ConfigFaults
        ? new OwnerError(`Version ${number} no longer works.\n${error.message}`)
        : error
    })
    await showChanges(store, document)
    // With the digest of the last draft, so that a restart does not publish that again.
    await follow(store, latest, { document, note: `version ${number}, brought back`, draftDigest: latest.draftDigest })
    console.log(`${options.config} is as you left it. A restart publishes it only once it has changed.`)
  })

export const versions = (options: Options, json?: boolean) =>
  withStore(options, async ({ db }) => {
    const rows = await db
      .selectFrom('config_versions')
      .select(['version', 'created_at', 'note', 'used_by', 'refusal'])
      .orderBy('version')
      .execute()
    const shown = rows.map(({ version, created_at, note, used_by, refusal }) => ({
      version,
      published: new Date(created_at).toISOString(),
      how: note,
      servers: refusal ? (used_by > 0 ? 'refused by some' : 'refused') : used_by > 0 ? 'used' : null,
    }))
    print(shown, json, 'Nothing is published.')
  })

async function openVersion(store: Store, number?: number) {
  const version = await readVersion(store, number)
  if (!version || version.document) return version
  throw new OwnerError(
    `Version ${version.number} was stored under another key. Set PAGEHAND_SECRET as the server has it.`,
  )
}

async function lastUnlike(store: Store, { document }: Published) {
  for (const number of await usableNumbers(store)) {
    const earlier = await openVersion(store, number)
    if (!isDeepStrictEqual(earlier?.document, document)) return earlier
  }
}

function warnOfUnreachable({ sources }: Assembly) {
  for (const [place, { unreachable }] of sources) {
    if (unreachable) console.error(`${place} cannot be reached from here. "pagehand check" says why.`)
  }
}

/** Against what chats have now, which is not a version that was refused. */
async function showChanges(store: Store, document: unknown) {
  const [number = 0] = await usableNumbers(store)
  const changes = plain(changesFrom((await openVersion(store, number))?.document ?? {}, document).join('\n'))
  console.log(changes || `No setting differs from version ${number}. Publishing reads .env and documents again.`)
}

/** Stores the version after `latest`, and says what the servers make of it. */
async function follow(store: Store, latest: Published | undefined, version: Omit<Published, 'number'>) {
  const number = (latest?.number ?? 0) + 1
  if (!(await storeVersion(store, { ...version, number }))) {
    throw new OwnerError(`Someone else has just published version ${number}. Try again.`)
  }
  // The first node to answer does not speak for those that have yet to look.
  const allHaveLookedMs = isPostgres(store.db) ? 3 * pollMs : 0
  const published = (how: string) => console.log(`Published as version ${number}. ${how}`)
  for (const began = Date.now(); ; await sleep(50)) {
    const waitedMs = Date.now() - began
    const { noticed_by, used_by, refusal } = await readUptake(store, number)
    if (refusal) throw new OwnerError(plain(`${refusal}\nIt keeps the version that it has.`))
    if (noticed_by === 0) {
      if (waitedMs > patienceMs.notice) return published('No running server has taken it up yet.')
    } else if (used_by < noticed_by) {
      if (waitedMs > patienceMs.load) return published('A server is still loading it.')
    } else if (waitedMs >= allHaveLookedMs) return published('Chats use it from their next run.')
  }
}
