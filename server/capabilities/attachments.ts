import { z } from 'zod'
import { searchPassages } from '../documents/passages.ts'
import { partsOf, readPassages } from '../files/files.ts'
import { type Capability, ToolError } from '../tools/tool.ts'
import { define } from './define.ts'

/** A short document comes whole with its message. This is for the rest of a long one. */
export const attachments: Capability = {
  tools: [
    define({
      name: 'read_attachment',
      description:
        'Reads more of a <file> that was cut: the passages that fit a query, or else one part of it in order.',
      class: 'read',
      input: { file_id: z.string(), query: z.string().max(300).optional(), part: z.int().min(1).optional() },
      usefulWith: ({ hasDocuments }) => hasDocuments,
      async run({ file_id, query, part = 1 }, { chat, db }) {
        const isSent = !chat.state.attached.some(({ id }) => id === file_id)
        const passages = isSent && (await readPassages(db, chat.key.id, file_id))
        if (!passages) throw new ToolError('This chat has no document with that file_id.')
        const parts = partsOf(passages)
        const found = query ? searchPassages(passages, query) : (parts[part - 1] ?? [])
        const told = found.map(({ heading, text }) => ({ heading, text }))
        return { ...(!query && { part, parts: parts.length }), passages: told }
      },
    }),
  ],
}
