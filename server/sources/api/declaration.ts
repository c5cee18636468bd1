/** How the owner writes one tool of an `api` source. */
import { z } from 'zod'
import { own } from '../../../protocol/settings.ts'
import { headerName, text } from '../../config/values.ts'
import { hasFixedHost, splitAddress } from './address.ts'
import { auth } from './auth.ts'
import { fixedValue, hasOnlyClaims, headers, toolSettings } from './config.ts'
import { methods, steersRequest } from './operation.ts'
import { isClaim, placeholdersIn } from './template.ts'

const type = z.enum(['string', 'number', 'integer', 'boolean', 'array', 'object'])
const choices = z.array(z.union([z.string(), z.number()])).min(1)

const parameter = z.strictObject({
  type: type.default('string'),
  required: z.boolean().default(false),
  description: text.optional(),
  enum: choices.optional(),
  items: z.strictObject({ type, enum: choices.optional() }).optional(),
  minimum: z.number().optional(),
  maximum: z.number().optional(),
  default: z.json().optional(),
  in: z.enum(['path', 'query', 'header', 'body']).optional(),
  /** Fixed by the owner, and so no argument. */
  value: fixedValue.optional(),
})

const shape = toolSettings.extend({
  description: text,
  method: z.preprocess((it) => (typeof it === 'string' ? it.toUpperCase() : it), z.enum(methods)).default('GET'),
  url: text.refine(
    hasFixedHost,
    'Write a full address, such as https://api.example.com/orders/{{id}}, with no {{parameter}} or password before its path.',
  ),
  auth: auth.optional(),
  headers,
  parameters: z.record(text, parameter).default({}),
  bodyFormat: z.enum(['json', 'form', 'multipart']).default('json'),
})
export type Declaration = z.infer<typeof shape>

export const declaration = shape.superRefine((tool, context) => {
  for (const [path, message] of faultsIn(tool)) context.addIssue({ code: 'custom', path, message })
})

function* faultsIn({ url, method, headers, parameters }: Declaration): Generator<[path: string[], message: string]> {
  const templates = [
    [['url'], url] as const,
    ...Object.entries(headers).map(([name, it]) => [['headers', name], it] as const),
  ]
  for (const [path, template] of templates) {
    for (const name of placeholdersIn(template).filter((name) => !isClaim(name) && !own(parameters, name))) {
      yield [[...path], `Add "${name}" under "parameters", or remove {{${name}}}.`]
    }
  }
  const address = splitAddress(url)
  if (address.fields.some(({ name }) => name.includes('{{'))) {
    yield [['url'], 'In the query, a {{parameter}} can be only a value, as in ?q={{words}}.']
  }
  if (url.includes('#')) yield [['url'], 'What follows # is never sent. Remove it, or write %23.']

  const steers = 'This header decides where the request goes, so the model cannot give it. Fix its value.'
  for (const [name, value] of Object.entries(headers)) {
    if (steersRequest(name) && !hasOnlyClaims(value)) yield [['headers', name], steers]
  }
  for (const [name, { in: place, value, type, enum: choices }] of Object.entries(parameters)) {
    const path = ['parameters', name]
    if (isClaim(name)) yield [path, `A claim needs no parameter. Remove this, and write {{${name}}} where it goes.`]
    if (choices?.some((it) => typeof it !== type.replace('integer', 'number'))) {
      yield [[...path, 'enum'], `These are not all of the type ${type}. Change "type", or the quotes around them.`]
    }
    if (place === 'path' && !placeholdersIn(address.url).includes(name))
      yield [path, `Put {{${name}}} in the url's path.`]
    if (place === 'body' && method === 'GET')
      yield [[...path, 'in'], 'A GET has no body. Use query, or another method.']
    if (place !== 'header') continue
    if (!headerName.safeParse(name).success) yield [path, 'Write a header name, such as X-Language.']
    if (steersRequest(name) && value === undefined) yield [path, steers]
  }
}
