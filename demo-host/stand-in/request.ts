import { z } from 'zod'

/** Content is a string or a list of parts; either way, this gives its texts. */
const texts = z
  .union([z.string(), z.array(z.object({ text: z.string().optional() }))])
  .nullish()
  .transform((content) => (typeof content === 'string' ? [content] : (content ?? []).flatMap(({ text }) => text ?? [])))

const named = z.object({ name: z.string() })

/** As much of a chat-completions request as the stand-in reads. */
export const completionRequest = z.object({
  stream: z.literal(true, 'The stand-in only streams.'),
  tools: z.array(z.object({ function: named })).default([]),
  messages: z.array(
    z.object({
      role: z.enum(['system', 'user', 'assistant', 'tool']),
      content: texts,
      tool_calls: z.array(z.object({ id: z.string(), function: named })).nullish(),
      tool_call_id: z.string().optional(),
    }),
  ),
})
export type CompletionRequest = z.output<typeof completionRequest>
