import type { PageOutcome } from '../../protocol/commands.ts'
import { deferred } from '../page/deferred.ts'
import { toError, toResult } from './results.ts'
import { parseInput, type Runnable } from './runnable.ts'

type Loss = Extract<PageOutcome, { status: 'lost' }>['cause']
export const lost = (cause: Loss): PageOutcome => ({ status: 'lost', cause })

/** How long a handler may go on after the route that it opened has taken its tool away. */
const graceMs = 2_000

export type Attempt = ReturnType<typeof attempt>

/** Runs a handler once. `outcome` never rejects, and the first thing that ends the attempt decides it. */
export function attempt(tool: Runnable, input: unknown, timeoutMs: number) {
  const controller = new AbortController()
  const { signal } = controller
  const startedAt = location.href
  let ended = false
  let yielding = false
  const { promise: outcome, resolve } = deferred<PageOutcome>()
  const timeout = setTimeout(() => lose('timed-out'), timeoutMs)

  function end(result: PageOutcome) {
    ended = true
    clearTimeout(timeout)
    resolve(result)
  }

  function lose(cause: Loss) {
    if (ended) return
    end(lost(cause))
    controller.abort()
  }

  /** A tool that navigates may unregister itself on the way, and still finish. */
  function toolRemoved() {
    if (ended || signal.aborted || tool.isAction) return
    if (location.href === startedAt) return lose('tool-removed')
    // A handler that returns in the very task of the abort has given up, not finished.
    yielding = true
    controller.abort()
    setTimeout(() => {
      yielding = false
    })
    setTimeout(() => lose('tool-removed'), graceMs)
  }

  async function execute() {
    const parsed = await parseInput(tool, input)
    signal.throwIfAborted()
    const value = await tool.definition.execute(parsed, { signal })
    return tool.isAction ? `${value}` : toResult(value)
  }

  execute().then(
    (result) => end(yielding ? lost('tool-removed') : { status: 'done', result }),
    (error) =>
      end(signal.aborted ? lost('tool-removed') : { status: 'failed', error: toError(tool.listing.name, error) }),
  )

  return { name: tool.listing.name, outcome, lose, toolRemoved }
}
