import { Assembler, type Portal, type Portals } from '../projects/assemble.ts'
import { Toolbox } from '../tools/toolbox.ts'
import { withConfiguration } from './configuration.ts'

/** Gives `use` the portals as a server would have them, each source tried once, and closes those again. */
export async function inspect(config: string, use: (portals: Portals) => void | Promise<void>) {
  const assembler = new Assembler()
  try {
    await use(
      await withConfiguration(config, (document, parts) =>
        assembler.assemble(document, { ...parts, awaitSources: true }),
      ),
    )
  } finally {
    await assembler.close()
  }
}

/** The tools of a new chat with no page open. */
export function startingToolbox({ agent, config }: Portal, signedIn: boolean) {
  return new Toolbox(
    agent,
    config,
    { mode: config.mode, execution: config.execution, ticks: {}, allowed: [] },
    undefined,
    { signedIn },
  )
}
