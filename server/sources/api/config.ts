/** The settings that `api`, `openapi` and `postman` sources have in common, and `mcp` in part. */
import { z } from 'zod'
import { toolClasses } from '../../../protocol/policy.ts'
import { sourceBase } from '../../config/schema.ts'
import { headerName, headerValue, text } from '../../config/values.ts'
import { auth } from './auth.ts'
import { isRounded } from './json.ts'
import { isClaim, placeholdersIn } from './template.ts'

const timeoutSeconds = z.number().positive().max(30)
const callsPerHour = z.int().positive()

/** YAML reads `{{visitor.id}}` without quotes as keys within keys. */
const quoteIt = 'Write text, a number, true or false. A value that starts with {{ needs quotes.'

export const scalar = z
  .union([z.string(), z.number(), z.boolean()], quoteIt)
  .refine((it) => !isRounded(it), 'This number is too long to be read exactly. Put it in quotes.')

export const hasOnlyClaims = (value: z.infer<typeof scalar>) => placeholdersIn(value).every(isClaim)
export const onlyClaims = 'Only a claim can stand in {{ }} here, such as {{visitor.id}}.'

/** A value that the model can neither see nor set. */
export const fixedValue = scalar.refine(hasOnlyClaims, onlyClaims)
export const fixedValues = z.record(text, fixedValue)

const header = scalar.transform(String).pipe(headerValue)
const ownHeaderName = headerName.refine(
  (name) => !/^(host|content-length|transfer-encoding|keep-alive|upgrade|expect)$/i.test(name),
  'This header is set by the connection itself. Remove it.',
)
export const headers = z.record(ownHeaderName, header).default({})

export const httpSource = sourceBase.extend({
  auth: auth.optional(),
  headers: z.record(ownHeaderName, header.refine(hasOnlyClaims, onlyClaims)).default({}),
  timeoutSeconds: timeoutSeconds.default(10),
  callsPerHour: callsPerHour.default(60),
})

export const toolSettings = z.strictObject({
  enabled: z.boolean().optional(),
  title: text.optional(),
  description: text.optional(),
  class: z.enum(toolClasses).optional(),
  responsePath: text.optional(),
  responseTemplate: z.string(quoteIt).trim().min(1).optional(),
  timeoutSeconds: timeoutSeconds.optional(),
  callsPerHour: callsPerHour.optional(),
})
export type ToolSettings = z.infer<typeof toolSettings>
