import { z } from 'zod'

/** HTTP gives other letters no one encoding, and a misread id would be another visitor's. */
const ascii = z.string().regex(/^[\x20-\x7e]+$/, 'Send text in ASCII. In JSON, write other letters as \\u00eb.')
/** PostgreSQL's text cannot hold a NUL. */
const name = z.string().regex(/^[^\0]{1,256}$/, 'Send text of 1 to 256 characters, with no NUL.')
/** Sites whose ids are numbers often send them as such. */
const id = z.preprocess((given) => (Number.isSafeInteger(given) ? String(given) : given), name)

/** An id, or a JSON object of claims. */
const visitor = ascii
  .refine((text) => text.split(/[[{]/).length <= 256, 'These claims have too many lists and objects.')
  .transform((text, context) => {
    try {
      return text.startsWith('{') ? JSON.parse(text) : { id: text }
    } catch {
      context.addIssue('Send an id, or a JSON object of claims.')
    }
  })
  .pipe(z.object({ id }).catchall(z.json()))

/** The headers in which a client says for whom it acts, and who has approved. */
export const vouching = z.object({
  'pagehand-visitor': visitor.optional(),
  'pagehand-approved-by': ascii.pipe(name).optional(),
})
