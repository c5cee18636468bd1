import { z } from 'zod'
import { toolClasses } from '../../../protocol/policy.ts'
import { sourceBase } from '../../config/schema.ts'
import { headerName, headerValue, text } from '../../config/values.ts'
import { placeholdersIn } from './template.ts'

const auth = z.discriminatedUnion('type', [
  z.strictObject({ type: z.literal('none') }),
  z.strictObject({ type: z.literal('bearer'), token: headerValue }),
  z.strictObject({ type: z.literal('header'), name: headerName, key: headerValue }),
  z.strictObject({ type: z.literal('query'), name: text, key: text }),
  z.strictObject({ type: z.literal('basic'), username: text, password: z.string() }),
])
export type Auth = z.infer<typeof auth>

const parameter = z.strictObject({
  type: z.enum(['string', 'number', 'integer', 'boolean', 'array', 'object']).default('string'),
  required: z.boolean().default(false),
  description: text.optional(),
  enum: z
    .array(z.union([z.string(), z.number()]))
    .min(1)
    .optional(),
  in: z.enum(['query', 'header', 'body']).optional(),
})

const tool = z
  .strictObject({
    title: text.optional(),
    description: text,
    class: z.enum(toolClasses).optional(),
    method: z.enum(['GET', 'POST', 'PUT', 'PATCH', 'DELETE']).default('GET'),
    url: z
      .string()
      .regex(
        /^https?:\/\/[^/?#{}@]+([/?]|$)/,
        'Write a full address, with no {{parameter}} or password before its path.',
      )
      .refine(URL.canParse, 'Write a full address, such as https://api.example.com/orders/{{id}}.'),
    auth: auth.default({ type: 'none' }),
    parameters: z.record(text, parameter).default({}),
    responsePath: text.optional(),
    responseTemplate: text.optional(),
    timeoutSeconds: z.number().positive().max(30).default(10),
  })
  .superRefine(({ url, parameters }, context) => {
    for (const name of placeholdersIn(url).filter((name) => !Object.hasOwn(parameters, name))) {
      context.addIssue({
        code: 'custom',
        path: ['url'],
        message: `Add "${name}" under "parameters", or remove {{${name}}}.`,
      })
    }
  })
export type ApiTool = z.infer<typeof tool>

export const apiSource = sourceBase.extend({ type: z.literal('api'), tools: z.record(text, tool) })
export type ApiSource = z.infer<typeof apiSource>
