import { z } from 'zod'
import type { Capability } from '../tools/tool.ts'
import { schemaOf } from './define.ts'

export const questions: Capability = {
  tools: [
    {
      name: 'ask_visitor',
      description:
        'Asks the visitor one question and waits for the answer. They can pick a choice or write their own. ' +
        'Not for approvals: the panel asks for those.',
      class: 'read',
      schema: schemaOf({
        question: z.string().min(1).max(1_000),
        choices: z.array(z.string().min(1).max(200)).max(12).optional(),
      }),
      runs: { in: 'visitor' },
    },
  ],
}
