import type { Shell } from '../shell.ts'
import type { createCalls } from '../tools/calls.ts'

type Calls = ReturnType<typeof createCalls>

/** Stands in for the code that runs calls, which a page without tools never needs. */
export function lazyCalls(shell: Shell, page: Parameters<typeof createCalls>[1], signal: AbortSignal) {
  let loaded: Promise<Calls> | undefined
  const load = () => {
    loaded ??= import('../tools/calls.ts').then(({ createCalls }) => createCalls(shell, page, signal))
    return loaded
  }

  return {
    /** If this fails, so does the first call, and says why. */
    prepare: () => void load().catch(() => {}),
    forget: async () => (await load()).forget(),
    api: {
      inspect: async (...args: Parameters<Calls['inspect']>) => (await load()).inspect(...args),
      run: async (...args: Parameters<Calls['run']>) => (await load()).run(...args),
      abort: async (key: string) => (await load()).abort(key),
      recover: async (key: string) => (await load()).recover(key),
      attend: async (...args: Parameters<Calls['attend']>) => (await (args[0] ? load() : loaded))?.attend(...args),
    },
  }
}
