import type { ActionTerms } from '../../protocol/actions.ts'
import type { Acting, PageCall } from '../../protocol/link.ts'
import type { Actions } from '../actions/index.ts'
import type { Marker } from '../page/address.ts'
import type { Shell } from '../shell.ts'
import type { Runnable } from './runnable.ts'

/** Stands in for the website actions, and loads them when the first is called. */
export function lazyActions(shell: Shell, mark: Marker, signal: AbortSignal) {
  let loaded: Promise<Actions> | undefined
  const load = () => {
    loaded ??= import('../actions/index.ts').then(({ createActions }) => createActions(shell, mark, signal))
    return loaded
  }

  return {
    toolFor: (call: PageCall, terms: ActionTerms): Runnable => ({
      listing: { name: call.name, class: terms.class },
      isAction: true,
      definition: {
        describe: async () => (await load()).describe(call),
        execute: async (_, { signal }) => (await load()).run(call, signal),
      },
    }),
    // A chunk that cannot be loaded is reported by the call that needs it.
    recover: (key: string) => load().then((actions) => actions.recover(key), nothing),
    attend: (acting?: Acting) => (acting ? load() : loaded)?.then((actions) => actions.attend(acting), nothing),
  }
}

const nothing = () => undefined
