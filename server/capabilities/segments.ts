import { z } from 'zod'
import { dropFact, factsOf, setFact } from '../chats/facts.ts'
import type { AgentConfig } from '../config/schema.ts'
import type { Capability } from '../tools/tool.ts'
import { define } from './define.ts'

/** Named groups of visitors. An agent knows only those that the owner shows it. */
export function segments({ visible, add, remove }: NonNullable<AgentConfig['segments']>): Capability {
  const input = { segment: z.enum(visible) }
  const check = define({
    name: 'check_segments',
    description: `Tells which of these segments the visitor is in: ${visible.join(', ')}.`,
    class: 'read',
    input: {},
    async run(_, { chat, db }) {
      const facts = await factsOf(db, chat.key.visitor)
      return {
        segments: visible.filter((segment) => facts.some(({ kind, name }) => kind === 'segment' && name === segment)),
      }
    },
  })
  const adding = define({
    name: 'add_to_segment',
    description: 'Puts the visitor in a segment.',
    class: 'write',
    input,
    run: ({ segment }, { chat, db }) =>
      setFact(db, chat.key, { kind: 'segment', name: segment, value: '' }).then(() => ({ added: segment })),
  })
  const removing = define({
    name: 'remove_from_segment',
    description: 'Takes the visitor out of a segment.',
    class: 'write',
    input,
    run: ({ segment }, { chat, db }) =>
      dropFact(db, chat.key.visitor, { kind: 'segment', name: segment }).then(() => ({ removed: segment })),
  })
  return { tools: [check, ...(add ? [adding] : []), ...(remove ? [removing] : [])] }
}
