import { delMany, get, update } from 'idb-keyval'
import type { Entry } from '../../protocol/chat.ts'
import type { BridgeApi } from '../../protocol/link.ts'

export interface Unsent {
  /** The id of its command, the same at every attempt. */
  id: string
  /** Empty until the server has said which chat is shown. */
  chat: string
  text: string
}

/** What is kept of one visitor. */
interface Belongings {
  drafts: Record<string, string>
  outbox: Unsent[]
  tabs: [tab: string, chat: string][]
  transcripts: [chat: string, entries: Entry[]][]
}
const belongings: (keyof Belongings)[] = ['drafts', 'outbox', 'tabs', 'transcripts']

/** An identified visitor's value names them, so that it is never read for another. */
interface Owned<Value> {
  subject?: string
  value?: Value
}

/** Changes this close together are taken to come from one tab. */
const burstMs = 500

interface HostStorage {
  kept(key: string): Promise<unknown>
  keep(...args: Parameters<BridgeApi['keep']>): Promise<void>
}

export type Storage = Awaited<ReturnType<ReturnType<typeof openStorage>['of']>>

/** What this browser keeps for one portal, shared by its tabs: in the frame or, where that is blocked, in the host. */
export function openStorage(portal: string, host: HostStorage) {
  const tabs = unlessBlocked(async () => new BroadcastChannel(portal))
  const keyOf = (name: string, identified = false) => `${portal}:${identified ? 'identified:' : ''}${name}`
  let lastInHost: Promise<unknown> = Promise.resolve()
  let written: { key: string; value: unknown; at: number } | undefined

  async function read<Value>(key: string) {
    const inFrame = await unlessBlocked(async () => ({ value: await get<Value>(key) }))
    return inFrame ? inFrame.value : ((await host.kept(key)) as Value | undefined)
  }

  /** In the frame's own storage this is atomic across tabs. */
  async function change<Value>(key: string, next: (kept?: Value) => Value) {
    if (await unlessBlocked(() => update(key, next).then(() => true))) return
    // The host's storage is small, slow, and open to all of its scripts.
    if (key.endsWith(':transcripts')) return
    lastInHost = lastInHost.then(async () => {
      // While the visitor types, asking the host first would cost their last keys if the page then unloads.
      const isTyping = key.endsWith(':drafts') && written?.key === key && Date.now() - written.at < burstMs
      const kept = isTyping ? written?.value : await host.kept(key)
      written = { key, value: next(kept as Value | undefined), at: Date.now() }
      host.keep(key, written.value).catch(reportError)
    })
    await lastInHost
  }

  return {
    /** The browser's token: the one that is kept, or else `fresh`. */
    async token(fresh: string) {
      await change<string>(keyOf('token'), (kept = fresh) => kept)
      return (await read<string>(keyOf('token'))) ?? fresh
    },

    /** The anonymous visitor's things, or an identified one's. Those of whoever was identified before are erased. */
    async of(subject?: string) {
      const theirs = <Value>(kept?: Owned<Value>) => (kept?.subject === subject ? kept?.value : undefined)
      const storage = {
        get: async <Name extends keyof Belongings>(name: Name) =>
          theirs(await read<Owned<Belongings[Name]>>(keyOf(name, !!subject))),
        update: <Name extends keyof Belongings>(
          name: Name,
          next: (kept?: Belongings[Name]) => Belongings[Name] | undefined,
        ) =>
          change<Owned<Belongings[Name]>>(keyOf(name, !!subject), (kept) => ({ subject, value: next(theirs(kept)) })),
      }
      if (subject) {
        // The anonymous chat may go along on signing in, and must not show once they have left.
        const erased = unlessBlocked(() => delMany([keyOf('transcripts')]))
        await Promise.all([erased, ...belongings.map((name) => storage.update(name, (kept) => kept))])
      }
      return storage
    },

    /** The bridge clears the host's storage itself. */
    async forget() {
      written = undefined
      const keys = [keyOf('token'), ...belongings.flatMap((name) => [keyOf(name), keyOf(name, true)])]
      await unlessBlocked(() => delMany(keys))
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
