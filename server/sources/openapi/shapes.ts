/** The parts of a document that are read. Words that are malformed are ignored; structure that is, is not. */
import { z } from 'zod'
import type { Json } from '../../../protocol/chat.ts'

/** Not looked into, because YAML aliases can make it endless. */
const node = z.custom<Json>()
const words = z.string().optional().catch(undefined)
const flag = z.union([z.boolean(), z.stringbool()]).optional().catch(undefined)
const list = <Item extends z.ZodType>(item: Item) => z.array(item).nullish()

const serialization = z.object({ style: words, explode: flag })
export type Serialization = z.infer<typeof serialization>

const media = z.object({ schema: node.optional(), encoding: z.record(z.string(), serialization).optional() })
const content = z.record(z.string(), media.nullable())

export const requestBody = z.object({ description: words, required: flag, content })
export type RequestBody = z.infer<typeof requestBody>

/** Loose, because in Swagger 2 a parameter is its own schema. */
export const parameter = z.looseObject({
  ...serialization.shape,
  name: z.string().min(1),
  in: z.enum(['path', 'query', 'header', 'cookie', 'body', 'formData']),
  description: words,
  required: flag,
  schema: node.optional(),
  content: content.optional(),
  collectionFormat: words,
})
export type Parameter = z.infer<typeof parameter>

export const servers = list(
  z.object({ url: z.string(), variables: z.record(z.string(), z.object({ default: z.coerce.string() })).nullish() }),
)
export type Servers = z.infer<typeof servers>

export const requirements = list(z.record(z.string(), z.unknown()))
export type Requirements = z.infer<typeof requirements>

export const scheme = z.object({ type: z.string(), scheme: words, name: words, in: words })
export type Scheme = z.infer<typeof scheme>

export const pathItem = z.object({ parameters: list(node), servers })

export const operation = z.object({
  ...pathItem.shape,
  summary: words,
  description: words,
  deprecated: flag,
  requestBody: node.optional(),
  consumes: list(z.string()),
  security: requirements,
})
