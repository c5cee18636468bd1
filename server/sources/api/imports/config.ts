import { z } from 'zod'
import { text } from '../../../config/values.ts'
import { hasFixedHost, withoutEndSlash } from '../address.ts'
import { fixedValues, hasOnlyClaims, headers, httpSource, onlyClaims, toolSettings } from '../config.ts'

export const importSource = httpSource.extend({
  /** A file, or a web address. */
  document: text.refine(
    (place) => !place.includes('://') || hasFixedHost(place),
    'Write the path of a file, or an http(s) address with no password in it.',
  ),
  documentHeaders: headers,
  baseUrl: text
    .refine(hasFixedHost, 'Write a full address, such as https://api.example.com/v1.')
    .refine((url) => !/[?#]/.test(url), 'Remove the query. A key in the query goes under "auth".')
    .refine(hasOnlyClaims, onlyClaims)
    .transform(withoutEndSlash)
    .optional(),
  parameters: fixedValues.default({}),
  tools: z.record(text, toolSettings.extend({ parameters: fixedValues.optional() })).default({}),
})
export type ImportSource = z.infer<typeof importSource>
