import { z } from 'zod'
import { text } from '../../config/values.ts'
import { scalar } from '../api/config.ts'
import { importSource } from '../api/imports/config.ts'

export const postmanSource = importSource.extend({
  type: z.literal('postman'),
  /** The file of an exported environment. */
  environment: text.optional(),
  /** These win over the environment's and the collection's. An empty one is left for the model to give. */
  variables: z.record(text, scalar.transform(String)).default({}),
})
export type PostmanSource = z.infer<typeof postmanSource>
