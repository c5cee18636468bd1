/** The website actions. This chunk is loaded when the agent first uses one. */
import type { ActionInputs, ActionName } from '../../protocol/actions.ts'
import type { PageOutcome } from '../../protocol/commands.ts'
import { limits } from '../../protocol/limits.ts'
import type { Acting, PageCall } from '../../protocol/link.ts'
import type { Marker } from '../page/address.ts'
import { cut } from '../page/text.ts'
import type { Shell } from '../shell.ts'
import { navigate } from './acting/navigate.ts'
import { click, press } from './acting/press.ts'
import { show } from './acting/show.ts'
import type { Action } from './action.ts'
import { fillForm } from './forms/fill.ts'
import { noteSecrets } from './page/privacy.ts'
import { createPresence } from './presence/presence.ts'
import { createReader } from './reading/reader.ts'
import { createRefs } from './targets/refs.ts'

const actions: { [Name in ActionName]: Action<ActionInputs[Name]> } = {
  read_page: ({ cursor }, { reader }) => ({ run: () => reader.read(cursor) }),
  find_on_page: ({ query }, { reader }) => ({ run: () => reader.find(query) }),
  show,
  fill_form: fillForm,
  click,
  press,
  navigate,
}

export type Actions = ReturnType<typeof createActions>

export function createActions(shell: Shell, mark: Marker, signal: AbortSignal) {
  const { session, local } = shell
  const refs = createRefs(local)
  const reader = createReader(refs)
  const presence = createPresence(shell, signal)
  let releaseCard: (() => void) | undefined

  function plan({ key, name, input, action }: PageCall) {
    if (!Object.hasOwn(actions, name)) throw new Error('This page does not know that action. It needs to be reloaded.')
    noteSecrets()
    // The server has checked the input against the action's schema.
    return actions[name as ActionName](input as never, {
      refs,
      reader,
      mark,
      origins: action?.origins ?? [],
      pointAt: presence.pointAt,
      note: (done) => session.set('acted', { key, done }),
    })
  }

  return {
    describe: (call: PageCall) => presence.withPage(() => plan(call).words ?? ''),

    run: (call: PageCall, signal: AbortSignal) =>
      presence.withPage(async () => {
        signal.throwIfAborted()
        const { controls, run } = plan(call)
        const release = presence.highlight(controls)
        try {
          return cut(await run(signal), limits.result)
        } finally {
          // A page that unloads aborts its calls, and leaves the note to the next.
          if (!signal.aborted) session.set('acted')
          release()
        }
      }),

    /** The result of a call that unloaded the page before this one, if it had got as far as acting. */
    async recover(key: string): Promise<PageOutcome | undefined> {
      const acted = session.get<{ key: string; done: string }>('acted')
      if (acted?.key !== key) return undefined
      session.set('acted')
      return {
        status: 'done',
        result: `${acted.done}\nThen this page loaded:\n${await presence.withPage(reader.read)}`,
      }
    },

    async attend(acting?: Acting) {
      const stopped = presence.attend(acting?.texts)
      const call = acting?.open
      releaseCard?.()
      // A call that no longer holds has nothing to show, and is refused when it is claimed.
      if (call)
        releaseCard = await presence.withPage(() => presence.highlight(plan(call).controls)).catch(() => undefined)
      return stopped
    },
  }
}
