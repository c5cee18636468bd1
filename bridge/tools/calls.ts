import type { Inspection, PageOutcome } from '../../protocol/commands.ts'
import { limits } from '../../protocol/limits.ts'
import type { PageCall } from '../../protocol/link.ts'
import { type Marker, publicAddress } from '../page/address.ts'
import { arrived, followPage, sleep } from '../page/settle.ts'
import { cut } from '../page/text.ts'
import type { Shell } from '../shell.ts'
import { lazyActions } from './actions.ts'
import { type Attempt, attempt, lost } from './attempt.ts'
import { openJournal } from './journal.ts'
import { toError } from './results.ts'
import { parseInput, type Runnable } from './runnable.ts'
import type { Toolbox } from './toolbox.ts'

/** A tool that is back within this time was only re-rendered. */
const rerenderMs = 100
const describeMs = 5_000

interface Page {
  toolbox: Toolbox
  mark: Marker
  changes: EventTarget
}

/** Inspects, runs and recovers calls. Nothing here rejects because of the site's code. */
export function createCalls(shell: Shell, { toolbox, mark, changes }: Page, signal: AbortSignal) {
  const { session, options } = shell
  const journal = openJournal(session)
  const actions = lazyActions(shell, mark, signal)
  const runs = new Map<string, Promise<PageOutcome>>()
  const attempts = new Map<string, Attempt>()
  const stopped = new Set<string>()

  const toolFor = (call: PageCall) => (call.action ? actions.toolFor(call, call.action) : toolbox.find(call.name))

  async function inspect(call: PageCall): Promise<Inspection> {
    const { name, input } = call
    const tool = await toolFor(call)
    const url = publicAddress(mark)
    if (!tool) return { status: 'gone', url }
    try {
      const silence = sleep(describeMs).then(() => Promise.reject('describe gave no answer'))
      return {
        status: 'ok',
        url,
        class: tool.listing.class,
        words: await Promise.race([describe(tool, input), silence]),
      }
    } catch (error) {
      return { status: 'failed', url, error: toError(name, error) }
    }
  }

  async function perform(call: PageCall, url: string, timeoutMs: number): Promise<PageOutcome> {
    const { key, input } = call
    const tool = await toolFor(call)
    if (publicAddress(mark) !== url || signal.aborted) return { status: 'not-run', cause: 'page-moved' }
    if (!tool) return { status: 'not-run', cause: 'tool-removed' }
    if (stopped.has(key)) return lost('stopped')

    // What the next page reports, unless this one lives to say more.
    journal.note(key, lost('page-moved'))
    const page = followPage(changes)
    const running = attempt(tool, input, timeoutMs)
    attempts.set(key, running)
    let outcome = await running.outcome
    attempts.delete(key)
    // Leaving a page cuts its requests short, and they may have taken effect.
    if (outcome.status === 'failed' && page.isLeaving()) outcome = lost('page-moved')
    journal.note(key, outcome)

    if (tool.listing.class !== 'read') page.expect('change')
    await page.settled()
    return outcome
  }

  async function run(call: PageCall, claim: { url: string; timeoutMs: number }) {
    if (options.debug) console.info('Pagehand: calling', call.name, call.input)
    const running = runs.get(call.key) ?? perform(call, claim.url, claim.timeoutMs)
    runs.set(call.key, running)
    const outcome = await running
    runs.delete(call.key)
    stopped.delete(call.key)
    if (options.debug) console.info('Pagehand: called', call.name, outcome)
    return outcome
  }

  function abort(key: string) {
    if (runs.has(key)) stopped.add(key)
    attempts.get(key)?.lose('stopped')
  }

  async function recover(key: string) {
    // Only the frame has reloaded, if the call is still here.
    const running = runs.get(key)
    if (running) return running
    await arrived(changes)
    const acted = session.get('acted') ? await actions.recover(key) : undefined
    return acted ?? journal.find(key) ?? lost('page-moved')
  }

  /** Stops every call, and leaves no trace of them. */
  async function forget() {
    const outcomes = [...attempts.values()].map(({ outcome }) => outcome)
    for (const key of runs.keys()) abort(key)
    await Promise.all(outcomes)
    journal.clear()
    session.set('acted')
  }

  async function checkStillThere(running: Attempt) {
    if (await toolbox.find(running.name)) return
    await sleep(rerenderMs)
    if (!(await toolbox.find(running.name))) running.toolRemoved()
  }

  function leave() {
    for (const running of attempts.values()) running.lose('page-moved')
  }

  changes.addEventListener('change', () => attempts.forEach(checkStillThere))
  addEventListener('pagehide', leave, { signal })
  signal.addEventListener('abort', leave)

  return { inspect, run, abort, recover, forget, attend: actions.attend }
}

async function describe(tool: Runnable, input: unknown) {
  const parsed = await parseInput(tool, input)
  const words = await tool.definition.describe?.(parsed)
  return words ? cut(String(words), limits.note) : undefined
}
