/** The parts of a collection that are read: https://schema.postman.com */
import { z } from 'zod'

const text = z
  .union([z.string(), z.number(), z.boolean()])
  .nullish()
  .transform((value) => String(value ?? ''))
const list = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? [])

const description = z
  .union([z.string(), z.object({ content: z.string() }).transform(({ content }) => content)])
  .optional()
  .catch(undefined)

/** A variable, a header, a part of the query or a form's field. */
const pair = z
  .object({
    key: text,
    id: text,
    value: text.catch(''),
    type: text,
    description,
    disabled: z.boolean().nullish(),
    enabled: z.boolean().nullish(),
  })
  .transform(({ key, id, disabled, enabled, ...pair }) => ({
    ...pair,
    key: key || id,
    on: !disabled && enabled !== false,
  }))
export type Pair = z.infer<typeof pair>
export const pairs = list(pair).transform((all) => all.filter(({ key }) => key))

/** Its settings stand under its type: a list of pairs in 2.1, and an object in 2.0. */
const auth = z.looseObject({ type: z.string() }).nullish()
export type PostmanAuth = z.infer<typeof auth>
export const authSettings = z.union([
  pairs.transform((all): Record<string, string> => Object.fromEntries(all.map(({ key, value }) => [key, value]))),
  z.record(z.string(), text.catch('')),
])

const joined = (separator: string) =>
  z
    .union([
      z.string(),
      z
        .array(z.union([z.string(), z.object({ value: z.string() }).transform(({ value }) => value)]))
        .transform((parts) => parts.join(separator)),
    ])
    .optional()

const url = z.preprocess(
  (value) => (typeof value === 'string' ? { raw: value } : value),
  z.object({
    raw: text,
    protocol: text,
    host: joined('.'),
    port: text,
    path: joined('/'),
    query: pairs,
    variable: pairs,
  }),
)
export type Url = z.infer<typeof url>

const body = z.object({
  mode: text,
  disabled: z.boolean().nullish(),
  raw: text,
  urlencoded: pairs,
  formdata: pairs,
  graphql: z.object({ query: text, variables: text.catch('') }).nullish(),
})
export type PostmanBody = z.infer<typeof body>

export const request = z.preprocess(
  (value) => (typeof value === 'string' ? { url: value } : value),
  z.object({ method: z.string().default('GET'), description, url, header: pairs, body: body.nullish(), auth }),
)
export type Request = z.infer<typeof request>

/** The collection, a folder or a request. */
export const item = z.object({
  name: text.catch(''),
  description,
  variable: pairs.catch([]),
  auth: auth.catch(undefined),
  item: z.array(z.unknown()).optional().catch(undefined),
  request: z.unknown().optional(),
})
