import { delMany, get, update } from 'idb-keyval'

export interface Unsent {
  /** The id of its command, the same at every attempt. */
  id: string
  text: string
}

interface Kept {
  token: string
  draft: string
  outbox: Unsent[]
}

export type Storage = ReturnType<typeof openStorage>

/** What this browser keeps for one portal, shared by its tabs. Where storage is blocked, nothing is ever found. */
export function openStorage(portal: string) {
  const keyOf = (name: keyof Kept) => `${portal}:${name}`
  const tabs = unlessBlocked(async () => new BroadcastChannel(portal))

  return {
    get: <Name extends keyof Kept>(name: Name) => unlessBlocked(() => get<Kept[Name]>(keyOf(name))),

    /** Atomic across tabs. Resolves to what is now kept. */
    update: <Name extends keyof Kept>(name: Name, change: (kept?: Kept[Name]) => Kept[Name]) =>
      unlessBlocked(async () => {
        let value: Kept[Name] | undefined
        await update<Kept[Name]>(keyOf(name), (kept) => {
          value = change(kept)
          return value
        })
        return value
      }),

    async forget() {
      await unlessBlocked(() => delMany([keyOf('token'), keyOf('draft'), keyOf('outbox')]))
      const channel = await tabs
      channel?.postMessage('forgotten')
    },

    onForgottenElsewhere(listener: () => void) {
      void tabs.then((channel) => channel?.addEventListener('message', listener))
    },
  }
}

async function unlessBlocked<T>(use: () => Promise<T>) {
  try {
    return await use()
  } catch {
    return undefined
  }
}
