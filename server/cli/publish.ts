import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import { ConfigFaults } from '../config/faults.ts'
import { OwnerError } from '../config/file.ts'
import { digestOf, type Published, readUptake, readVersion, storeVersion } from '../projects/archive.ts'
import type { Store } from '../store/store.ts'
import { changesFrom } from './changes.ts'
import { partsFor, withConfiguration } from './configuration.ts'
import { withStore } from './data.ts'
import { withAssembly } from './inspect.ts'
import type { Options } from './main.ts'
import { plain, print } from './output.ts'

/** How long a server may take to notice a version, and to load it. */
const patienceMs = { notice: 2_000, load: 120_000 }

export async function publish(options: Options, { dryRun }: { dryRun?: boolean }) {
  const document = await withConfiguration(options.config, (draft, parts) => withAssembly(draft, parts, () => draft))
  async function use(store: Store) {
    const latest = await openVersion(store)
    showChanges(latest, document)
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
    await withAssembly(document, partsFor(options.config), () => {}).catch((error) => {
      throw error instanceof ConfigFaults
        ? new OwnerError(`Version ${number} no longer works.\n${error.message}`)
        : error
    })
    showChanges(latest, document)
    // With the digest of the last draft, so that a restart does not publish that again.
    await follow(store, latest, { document, note: `version ${number}, brought back`, draftDigest: latest.draftDigest })
    console.log(`${options.config} is as you left it. A restart publishes it only once it has changed.`)
  })

export const versions = (options: Options, json?: boolean) =>
  withStore(options, async ({ db }) => {
    const rows = await db
      .selectFrom('config_versions')
      .select(['version', 'created_at', 'note', 'uptake', 'refusal'])
      .orderBy('version')
      .execute()
    const shown = rows.map(({ version, created_at, note, uptake, refusal }) => ({
      version,
      published: new Date(created_at).toISOString(),
      how: note,
      servers: refusal ? 'refused' : uptake,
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

async function lastUnlike(store: Store, { number, document }: Published): Promise<Published | undefined> {
  const earlier = await openVersion(store, number - 1)
  return earlier && isDeepStrictEqual(earlier.document, document) ? lastUnlike(store, earlier) : earlier
}

function showChanges(latest: Published | undefined, document: unknown) {
  const changes = plain(changesFrom(latest?.document ?? {}, document).join('\n'))
  console.log(
    changes || `No setting differs from version ${latest?.number}. Publishing reads .env and documents again.`,
  )
}

/** Stores the version after `latest`, and says what the servers make of it. */
async function follow(store: Store, latest: Published | undefined, version: Omit<Published, 'number'>) {
  const number = (latest?.number ?? 0) + 1
  if (!(await storeVersion(store, { ...version, number }))) {
    throw new OwnerError(`Someone else has just published version ${number}. Try again.`)
  }
  for (const began = Date.now(); ; await sleep(50)) {
    const { uptake, refusal } = await readUptake(store, number)
    if (refusal) throw new OwnerError(plain(`${refusal}\nIt keeps the version that it has.`))
    if (uptake === 'used') return console.log(`Published as version ${number}. Chats use it from their next run.`)
    if (Date.now() - began > patienceMs[uptake ? 'load' : 'notice']) {
      return console.log(`Published as version ${number}. No running server has taken it up yet.`)
    }
  }
}
