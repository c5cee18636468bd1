import { z } from 'zod'
import type { JsonObject } from '../../../protocol/chat.ts'
import { text } from '../../config/values.ts'
import type { SourceKind } from '../../tools/tool.ts'
import { splitAddress } from './address.ts'
import { Arguments } from './arguments.ts'
import { httpSource } from './config.ts'
import { type Declaration, declaration } from './declaration.ts'
import { type Field, headerFields, type Operation, withFields } from './operation.ts'
import { fillValue, hole, placeholdersIn } from './template.ts'
import { secretsOf, toolFor } from './tool.ts'

const schema = httpSource.extend({ type: z.literal('api'), tools: z.record(text, declaration) })
type ApiSource = z.infer<typeof schema>

/** Tools that the owner describes one by one, each an HTTP request. */
export const api: SourceKind<ApiSource> = {
  schema,
  open(source, { secrets = [] }) {
    const all = Object.entries(source.tools).map(([name, tool]) => ({
      name,
      tool,
      operation: operationOf(tool, source),
    }))
    const terms = {
      ...source,
      secrets: [...new Set([...secrets, ...all.flatMap(({ operation }) => secretsOf(operation))])],
    }
    return {
      tools: all
        .filter(({ tool }) => tool.enabled !== false)
        .map(({ name, tool, operation }) => ({ ...toolFor(name, operation, tool, terms), takesRound: true })),
    }
  },
}

function operationOf(tool: Declaration, source: ApiSource): Operation {
  const { method, description } = tool
  const { url, fields: inAddress } = splitAddress(tool.url)
  const written = [...inAddress, ...withFields(headerFields(source.headers), headerFields(tool.headers))]
  const placed = placeholdersIn(written.map(({ value }) => value))
  const usualPlace = method === 'GET' || method === 'DELETE' ? 'query' : 'body'

  const offered = new Arguments()
  const values: JsonObject = Object.create(null)
  const declared: Field[] = []
  const body: JsonObject = {}
  for (const [name, parameter] of Object.entries(tool.parameters)) {
    const { in: said, value: fixed, default: fallback, required: _, ...schema } = parameter
    const required = parameter.required || placeholdersIn(url).includes(name)
    const value = fixed ?? offered.add({ name, schema, required, fallback }, said ?? usualPlace)
    values[name] = value
    const place = said ?? (placed.includes(name) ? undefined : usualPlace)
    const isWritten = written.some((field) => field.in === place && placeholdersIn(field.value).includes(name))
    if (place === 'body') body[name] = value
    else if (place && !isWritten) declared.push({ in: place, name, value })
  }
  const fields = written.map((field) => ({
    ...field,
    value: fillValue(field.value, (name) => values[name] ?? hole(name)) ?? null,
  }))

  return {
    ...{ description, method, url },
    fields: withFields(declared, fields),
    body: usualPlace === 'body' || Object.keys(body).length > 0 ? { format: tool.bodyFormat, value: body } : undefined,
    arguments: offered.list,
    auth: [tool.auth ?? source.auth ?? []].flat(),
  }
}
