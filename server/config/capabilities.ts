import { z } from 'zod'
import { key, text, webUrl } from './values.ts'

const nonEmpty = (record: object) => Object.keys(record).length > 0

/** The keys of an agent that switch on what it may keep, and whom it may turn to. */
export const capabilitySettings = {
  memory: z.boolean().default(false),
  variables: z
    .record(
      key,
      z.strictObject({
        description: text.optional(),
        default: z.string().default(''),
        writable: z.boolean().default(false),
      }),
    )
    .default({}),
  segments: z
    .strictObject({ visible: z.array(key).min(1), add: z.boolean().default(false), remove: z.boolean().default(false) })
    .optional(),
  blocking: z.boolean().default(false),
  handoff: z.record(key, text).refine(nonEmpty, 'Name an agent, and what it is for.').optional(),
  notify: z
    .strictObject({
      recipients: z
        .record(key, z.strictObject({ url: webUrl, description: text }))
        .refine(nonEmpty, 'Name a recipient.'),
      callsPerHour: z.int().min(1).default(12),
    })
    .optional(),
}

export const variableReference = /\{\{\s*variables\.([\w-]+)\s*\}\}/g
