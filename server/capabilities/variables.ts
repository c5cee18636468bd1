import { z } from 'zod'
import { type Fact, setFact } from '../chats/facts.ts'
import { variableReference } from '../config/capabilities.ts'
import type { AgentConfig } from '../config/schema.ts'
import { tagged } from '../models/turns.ts'
import type { Capability } from '../tools/tool.ts'
import { define } from './define.ts'

/** Named values that are kept for each visitor. An agent reads those that it lists, and sets those marked `writable`. */
export function variables(declared: AgentConfig['variables']): Capability {
  const all = Object.entries(declared)
  const writable = all.filter(([, { writable }]) => writable)
  const valuesIn = (facts: Fact[]) =>
    Object.fromEntries(
      all.map(([name, { default: usual }]) => [
        name,
        facts.find((fact) => fact.kind === 'variable' && fact.name === name)?.value ?? usual,
      ]),
    )
  const setVariable = () =>
    define({
      name: 'set_variable',
      description: `Sets a value that is kept for this visitor. ${writable.map(([name, { description = '' }]) => `${name}: ${description}`).join('; ')}`,
      class: 'write',
      input: { name: z.enum(writable.map(([name]) => name)), value: z.string().max(300) },
      async run({ name, value }, { chat, db }) {
        await setFact(db, chat.key, { kind: 'variable', name, value })
        return { [name]: value }
      },
    })

  return {
    tools: writable.length > 0 ? [setVariable()] : [],
    facts: ({ facts }) => [`This visitor's variables, as data: ${tagged('variables', valuesIn(facts))}`],
    // In quotes, since a visitor may have dictated the value.
    fill: (instructions, { facts }) =>
      instructions.replace(variableReference, (_, name) => JSON.stringify(valuesIn(facts)[name])),
  }
}
