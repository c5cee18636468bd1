import { type Assembly, assemble, type Parts } from '../projects/assemble.ts'
import type { Portal } from '../projects/portal.ts'
import { SourcePool } from '../projects/source-pool.ts'
import { Toolbox } from '../tools/toolbox.ts'
import { withConfiguration } from './configuration.ts'

/** Gives `use` a configuration as a server would have it, each source tried once, and closes those again. */
export async function withAssembly<Result>(
  document: unknown,
  parts: Parts,
  use: (assembly: Assembly) => Result | Promise<Result>,
) {
  const pool = new SourcePool()
  try {
    return await use(await assemble(document, { ...parts, awaitSources: true }, pool))
  } finally {
    await pool.close()
  }
}

export const inspect = (config: string, use: (assembly: Assembly) => void | Promise<void>) =>
  withConfiguration(config, (document, parts) => withAssembly(document, parts, use))

/** The tools of a new chat with no page open. */
export function startingToolbox({ agent, config }: Portal, signedIn: boolean) {
  const settings = { mode: config.mode, execution: config.execution, ticks: {}, allowed: [] }
  return new Toolbox(agent, config, settings, undefined, { signedIn })
}
