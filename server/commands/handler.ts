import type { Action, Command, Receipt } from '../../protocol/commands.ts'
import type { Chat } from '../chats/chat.ts'
import type { Portal } from '../projects/portal.ts'
import type { Database } from '../store/tables.ts'
import type { Misfit } from '../tools/validation.ts'

/** What a command acts on, inside the chat's transaction. */
export interface Scene {
  chat: Chat
  db: Database
  portal: Portal
  configVersion: number
  /** Where an anonymous visitor's command came from. */
  address?: string
  /** What is wrong with the arguments that the command corrects. */
  misfit?: Misfit
}

export type Handler<Type extends Action['type']> = (
  command: Extract<Command, { type: Type }>,
  scene: Scene,
  // biome-ignore lint/suspicious/noConfusingVoidType: most commands have nothing to say in their receipt
) => void | Receipt | Promise<void | Receipt>
