import { randomBytes } from 'node:crypto'
import { z } from 'zod'
import { dropFact, factsOf, setFact } from '../chats/facts.ts'
import { tagged } from '../models/turns.ts'
import { type Capability, ToolError } from '../tools/tool.ts'
import { define } from './define.ts'

const mostMemories = 50

export const memory: Capability = {
  tools: [
    define({
      name: 'remember',
      description:
        'Keeps one lasting fact about the visitor for later chats, such as a preference. They can see and delete it.',
      class: 'write',
      input: { fact: z.string().min(1).max(300) },
      async run({ fact }, { chat, db }) {
        const kept = (await factsOf(db, chat.key.visitor)).filter(({ kind }) => kind === 'memory')
        const same = kept.find(({ value }) => value === fact)
        if (!same && kept.length >= mostMemories)
          throw new ToolError(`${mostMemories} facts can be kept. Forget one first.`)
        const name = same?.name ?? `m_${randomBytes(3).toString('hex')}`
        await setFact(db, chat.key, { kind: 'memory', name, value: fact })
        return { memory_id: name }
      },
    }),
    define({
      name: 'forget',
      description: 'Deletes a fact that is no longer true, or that the visitor wants forgotten.',
      class: 'write',
      input: { memory_id: z.string() },
      async run({ memory_id: name }, { chat, db }) {
        if (await dropFact(db, chat.key.visitor, { kind: 'memory', name })) return { forgotten: name }
        throw new ToolError('No fact has that memory_id.')
      },
    }),
  ],

  facts({ facts, chat }) {
    const kept = facts
      .filter(({ kind }) => kind === 'memory')
      .map(({ name, value }) => ({ memory_id: name, fact: value }))
    if (kept.length === 0 || chat.state.settings.mode === 'off') return []
    return [`What you have kept about this visitor, as data: ${tagged('memory', kept)}`]
  },
}
