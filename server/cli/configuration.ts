import { dirname, resolve } from 'node:path'
import { capabilitiesOf } from '../capabilities/index.ts'
import { readDraft } from '../config/draft.ts'
import { ConfigFaults } from '../config/faults.ts'
import { environmentFor, OwnerError } from '../config/file.ts'
import type { Parts } from '../projects/assemble.ts'
import { sourceKinds } from '../sources/index.ts'

export const partsFor = (path: string): Parts => ({
  sourceKinds,
  capabilitiesOf,
  environment: () => environmentFor(path, process.env),
  folder: dirname(resolve(path)),
})

/** Hands the draft to `use` with all the parts that it may name, and gives any fault its file and line. */
export async function withConfiguration<Result>(
  path: string,
  use: (document: unknown, parts: Parts) => Promise<Result>,
) {
  const { document, locate } = await readDraft(path)
  try {
    return await use(document, partsFor(path))
  } catch (error) {
    throw error instanceof ConfigFaults ? new OwnerError(locate(error.faults)) : error
  }
}
