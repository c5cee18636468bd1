import { z } from 'zod'
import { limits } from '../../protocol/limits.ts'
import { calls } from '../../protocol/texts/calls.ts'
import { chat } from '../../protocol/texts/chat.ts'
import { controls } from '../../protocol/texts/controls.ts'
import { type ByLanguage, placeholdersOf, type Text } from '../../protocol/texts/index.ts'
import { explain } from './faults.ts'
import { origin, text } from './values.ts'

const language = z
  .string()
  .regex(
    /^(default|[a-z]{2,3}(-[A-Z][a-z]{3})?(-([A-Z]{2}|\d{3}))?)$/,
    'Write a language, such as es or pt-BR, or "default".',
  )

const isMap = (value: unknown) => typeof value === 'object' && value !== null && !Array.isArray(value)

/** A union would report only that neither form fits. This picks the form by its shape, and reports what is wrong. */
const either = <Plain, Mapped>(plain: z.ZodType<Plain>, mapped: z.ZodType<Mapped>) =>
  z.unknown().transform((value, context) => {
    const { data, error } = (isMap(value) ? mapped : plain).safeParse(value, { error: explain })
    if (error) context.issues.push(...(error.issues as z.core.$ZodRawIssue[]))
    return data as Plain | Mapped
  })

/** One value for every visitor, or one for each language. */
const byLanguage = <Value>(value: z.ZodType<Value>): z.ZodType<ByLanguage<Value>> =>
  either(
    value.transform((one) => ({ default: one })),
    z.record(language, value),
  )

/** What may stand in for one of the catalogue's texts. */
function replacementFor(original: Text): z.ZodType<Text> {
  const known = placeholdersOf(original)
  const wording = text.refine(
    (written) => placeholdersOf(written).isSubsetOf(known),
    known.size > 0 ? `Only ${[...known].join(' and ')} can be filled in here.` : 'Nothing in braces is filled in here.',
  )
  if (!known.has('{count}')) return wording
  const form = wording.optional()
  return either(wording, z.strictObject({ zero: form, one: form, two: form, few: form, many: form, other: wording }))
}

const catalogue = Object.entries<Text>({ ...chat, ...calls, ...controls })

/** A portal's settings for what the visitor sees and reads. */
export const looks = {
  greeting: byLanguage(text.max(limits.note)).optional(),
  prompts: byLanguage(z.array(text.max(limits.title)).max(6)).optional(),
  texts: z
    .strictObject(
      Object.fromEntries(catalogue.map(([key, original]) => [key, byLanguage(replacementFor(original)).optional()])),
    )
    .optional(),
  imageOrigins: z.array(origin).default([]),
}
