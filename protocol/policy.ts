import { isOn, type Settings } from './settings.ts'

/** A tool's effect: none, reversible, permanent, or not stated. */
export const toolClasses = ['read', 'write', 'destructive', 'unclassified'] as const
export type ToolClass = (typeof toolClasses)[number]

/** What the owner may say of a tool. Either one only tightens the policy. */
export const rules = ['ask', 'never'] as const
export type Rule = (typeof rules)[number]

/** All that the policy needs to know of a tool. */
export interface ToolFacts {
  /** The name that the model uses; unique in a chat. */
  name: string
  class: ToolClass
  origin: 'source' | 'page' | 'capability'
  /** The source's key, or `pageGroup`, `actionGroup` or `capabilityGroup`. */
  group: string
  startsOn: boolean
  rule?: Rule
  /** Set when the tool cannot run now, whatever the settings are. */
  unavailable?: Unavailable
}

export const pageGroup = '@page'
export const actionGroup = '@actions'
export const capabilityGroup = '@capabilities'

export type Unavailable = 'unreachable' | 'needs-sign-in' | 'no-page'
export type Refusal = Unavailable | 'not-allowed' | 'mode' | 'execution' | 'switched-off'
export type Decision = { verdict: 'run' | 'ask' } | { verdict: 'refuse'; reason: Refusal }

const table = {
  off: { read: 'refuse', write: 'refuse', destructive: 'refuse', unclassified: 'refuse' },
  'read-only': { read: 'run', write: 'refuse', destructive: 'refuse', unclassified: 'refuse' },
  ask: { read: 'run', write: 'ask', destructive: 'ask', unclassified: 'ask' },
  auto: { read: 'run', write: 'run', destructive: 'ask', unclassified: 'ask' },
} as const

const leftOut = { server: 'page', local: 'source', hybrid: undefined } as const

/**
 * Whether a tool runs, asks first or is refused: when it is offered, and again when it is called.
 * `switched-off` is tested last, so it always means that a tick is all that the tool lacks.
 */
export function decide(tool: ToolFacts, settings: Settings): Decision {
  const byMode = table[settings.mode][tool.class]
  if (tool.rule === 'never') return refuse('not-allowed')
  if (byMode === 'refuse') return refuse('mode')
  if (tool.origin === leftOut[settings.execution]) return refuse('execution')
  if (tool.unavailable) return refuse(tool.unavailable)
  if (!isOn(tool, settings)) return refuse('switched-off')

  if (tool.rule === 'ask') return { verdict: 'ask' }
  if (tool.origin === 'capability') return { verdict: 'run' }
  if (canBeAllowed(tool) && settings.allowed.includes(tool.name)) return { verdict: 'run' }
  return { verdict: byMode }
}

/** Whether a visitor may approve the tool once for the rest of a chat. */
export const canBeAllowed = (tool: ToolFacts) => tool.class === 'write' && !tool.rule

const refuse = (reason: Refusal): Decision => ({ verdict: 'refuse', reason })
