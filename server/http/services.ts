import type { Logger } from 'pino'
import type { Chats } from '../chats/chats.ts'
import type { Versions } from '../projects/versions.ts'
import type { Addresses } from './addresses.ts'
import type { Streams } from './streams.ts'

/** What the routes work with. */
export interface Services {
  versions: Versions
  chats: Chats
  streams: Streams
  /** The calls that the client API has begun. A server that stops waits for them. */
  clientCalls: Set<Promise<unknown>>
  addresses: Addresses
  log: Logger
  ownerToken?: string
  /** The folder with the built bridge and widget. */
  publicFolder: string
}
