import { capabilitiesOf } from '../capabilities/index.ts'
import { ConfigFaults } from '../config/faults.ts'
import { OwnerError, readConfigFile } from '../config/file.ts'
import type { Parts } from '../projects/assemble.ts'
import { sourceKinds } from '../sources/index.ts'

/** Hands the file to `use` with all the parts that it may name, and gives any fault its line in the file. */
export async function withConfiguration<Result>(
  path: string,
  use: (document: unknown, parts: Parts) => Promise<Result>,
) {
  const { document, env, folder, locate } = await readConfigFile(path, process.env)
  try {
    return await use(document, { sourceKinds, capabilitiesOf, env, folder })
  } catch (error) {
    throw error instanceof ConfigFaults ? new OwnerError(locate(error.faults)) : error
  }
}
