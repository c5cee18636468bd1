import { z } from 'zod'
import { headerValue, text } from '../../config/values.ts'
import { importSource } from '../api/imports/config.ts'

const credential = z.union(
  [headerValue, z.strictObject({ username: text, password: z.string().default('') })],
  'Write the key or token as text on one line, or give "username" and "password".',
)

export const openApiSource = importSource.extend({
  type: z.literal('openapi'),
  /** By the name of the document's security scheme. */
  security: z.record(text, credential).default({}),
})
export type OpenApiSource = z.infer<typeof openApiSource>
