import type { Logger } from 'pino'
import type { Chat } from '../chats/chat.ts'
import type { Chats } from '../chats/chats.ts'
import { ChatDeleted } from '../chats/deletion.ts'
import type { Lease } from '../chats/leases.ts'
import { openPage } from '../chats/pages.ts'
import { readState } from '../chats/reading.ts'
import { claimsOf } from '../chats/visitors.ts'
import type { Portal } from '../projects/portal.ts'
import type { Versions } from '../projects/versions.ts'
import type { Database } from '../store/tables.ts'
import { Toolbox } from '../tools/toolbox.ts'

/** What a worker has while it holds one chat. */
export interface Holding {
  lease: Lease
  chats: Chats
  versions: Versions
  log: Logger
  /** Aborts when the server is asked to stop. */
  closing: AbortSignal
}

/** What is left to do outside the transaction that decided on it. */
export type Work = () => Promise<void>

export async function lookAround(chat: Chat, db: Database, { agent, config }: Portal) {
  const page = await openPage(db, chat.key.id, chat.state.tab)
  const claims = await claimsOf(db, chat.key.visitor)
  const circumstances = { signedIn: Boolean(claims), hasDocuments: chat.state.hasLongDocuments }
  return { page, claims, toolbox: new Toolbox(agent, config, chat.state.settings, page, circumstances) }
}

/** Runs `work` with a signal that aborts when the visitor presses Stop or deletes the chat, or the server stops. */
export async function untilStopped<Result>(
  { chats, lease, closing }: Holding,
  work: (signal: AbortSignal) => Promise<Result>,
) {
  const stopped = new AbortController()
  // If the chat cannot be read, the work ends by itself and then meets the same fault.
  const check = () =>
    readState(chats.db, lease.chat).then(
      ({ state }) => state.run ?? stopped.abort(),
      (error) => error instanceof ChatDeleted && stopped.abort(),
    )
  const unfollow = chats.feed.follow(lease.chat, (news) => void (news === 'change' && check()))
  void check()
  try {
    return await work(AbortSignal.any([stopped.signal, closing]))
  } finally {
    unfollow()
  }
}
