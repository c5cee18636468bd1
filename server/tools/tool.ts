import type { ActionTerms } from '../../protocol/actions.ts'
import type { Call, Cause, Citation, Json, JsonObject } from '../../protocol/chat.ts'
import type { ToolClass, ToolFacts } from '../../protocol/policy.ts'
import type { Chat, ChatKey } from '../chats/chat.ts'
import type { Fact } from '../chats/facts.ts'
import type { Binding, SourceConfig, SourceSchema } from '../config/schema.ts'
import type { Database } from '../store/tables.ts'
import type { Toolbox } from './toolbox.ts'

/** The one shape of a tool, whoever provides it: a name, a schema, a class and a way to run. */
export interface ToolDefinition {
  name: string
  title?: string
  description: string
  class: ToolClass
  schema: JsonObject
  runs: Runner
  /** Added, once, to the credit that a reply costs if it uses such a tool. */
  credits?: number
  /** The source and the name that its hourly limit is counted under. Set by `boundTools`. */
  countedAs?: string
  /** The name that it has in its own source, where a composite offers it. A rule under that name holds too. */
  memberName?: string
  personalData?: SourceConfig['personalData']
  /** Like a capability, it has no tick and counts under every execution. */
  isAlwaysOn?: boolean
  /** Unavailable to an anonymous visitor, because it uses their claims. */
  needsSignIn?: boolean
  /** For all visitors together. One visitor may use a third of them. */
  callsPerHour?: number
  /** A step that calls such a tool uses up one of the agent's `apiRounds`. */
  takesRound?: boolean
  /** Left out of a request in which it would be of no use. */
  usefulWith?(toolbox: Toolbox): boolean
}

export type Runner =
  /** Outside any transaction, and so at most once unless it is `read`. */
  | { in: 'server'; run(input: JsonObject, context: CallContext): Promise<Json> }
  /** Inside the chat's transaction: its change commits with its result. It must not throw after a change. */
  | { in: 'chat'; run(input: JsonObject, context: ChatCallContext): Json | Promise<Json> }
  | { in: 'page'; url: string; tab: string; pageClass: ToolClass; describes: boolean; action?: ActionTerms }
  | { in: 'visitor' }

export interface CallContext {
  chat: ChatKey
  /** From the identified visitor's verified token, with `id` for its subject. */
  claims?: JsonObject
  /** Names the documents that the result came from, for the visitor to see. */
  cite?(citations: Citation[]): void
  /** By the class that the agent gives the tool, where that differs from its source's. */
  isRead?: boolean
  signal: AbortSignal
}

export interface CapabilityContext {
  chat: Chat
  toolbox: Toolbox
  facts: Fact[]
}

export interface ChatCallContext extends Omit<CapabilityContext, 'facts'> {
  db: Database
  call: Call
}

/** A definition as one chat has it, under the name that the model uses. */
export interface Tool extends ToolDefinition, ToolFacts {
  title: string
  /** The name that its source or page gave it. */
  ownName: string
}

/** Thrown by a tool to end its call. The message goes to the model. */
export class ToolError extends Error {
  readonly ending: { state: 'failed' | 'unknown' | 'not-run'; cause?: Cause }

  constructor(message: string, ending: ToolError['ending'] = { state: 'failed' }) {
    super(message)
    this.ending = ending
  }
}

/** Built-in tools that touch only Pagehand's own records, and what the model should know besides. */
export interface Capability {
  tools: ToolDefinition[]
  facts?(context: CapabilityContext): string[]
  /** Fills its own placeholders in the owner's instructions. */
  fill?(instructions: string, context: CapabilityContext): string
}

export interface Source {
  /** May change while the server runs. */
  readonly tools: ToolDefinition[]
  readonly unreachable?: boolean
  /** Resolves, and never rejects, when the first try to reach it has ended. Only the CLI waits for that. */
  readonly tried?: Promise<void>
  /** For the owner: what was skipped, or why it cannot be reached. They hold no credential. */
  readonly notes?: string[]
  close?(): Promise<void>
}

export interface BoundSource {
  binding: Binding
  config: SourceConfig
  source: Source
}

export interface SourceKind<Config extends SourceConfig = SourceConfig> {
  schema: SourceSchema
  /** Its tools are not written in the configuration, so a binding must say `only` which. */
  needsOnly?: boolean
  /** It is made of other sources. */
  hasMembers?: boolean
  /** It is opened anew at each publishing, since its files may have changed. */
  readsFiles?: boolean
  /** A fault is thrown as `ConfigFaults`, with paths from the source's own key down. */
  open(config: Config, surroundings: SourceSurroundings): Source | Promise<Source>
}

export interface SourceSurroundings {
  key: string
  /** What paths in the configuration are relative to. */
  folder: string
  /** What variables gave its configuration that may be a credential, whatever its name or look. */
  secrets?: string[]
  /** Opens the sources that its configuration lists under the key `at`. */
  bind?(bindings: Binding[], at: string): Promise<BoundSource[]>
  /** Tells the owner's log. */
  warn(message: string): void
}
