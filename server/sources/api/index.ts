import type { JsonObject } from '../../../protocol/chat.ts'
import type { SourceKind, ToolDefinition } from '../../tools/tool.ts'
import { type ApiSource, type ApiTool, apiSource } from './config.ts'
import { requestFor } from './request.ts'
import { wordResponse } from './response.ts'
import { send } from './send.ts'
import { placeholdersIn } from './template.ts'

/** Tools that the owner describes one by one, each an HTTP request. */
export const api: SourceKind<ApiSource> = {
  schema: apiSource,
  open: ({ tools }) => ({ tools: Object.entries(tools).map(([name, tool]) => define(name, tool)) }),
}

function define(name: string, tool: ApiTool): ToolDefinition {
  const toolClass =
    tool.class ?? (tool.method === 'GET' ? 'read' : tool.method === 'DELETE' ? 'destructive' : 'unclassified')
  return {
    name,
    title: tool.title,
    description: tool.description,
    class: toolClass,
    schema: schemaOf(tool),
    credits: 1,
    runs: {
      in: 'server',
      async run(input, { signal }) {
        const body = await send(requestFor(tool, input), { ...tool, signal, isRead: toolClass === 'read' })
        return wordResponse(body, tool, input)
      },
    },
  }
}

function schemaOf({ url, parameters }: ApiTool): JsonObject {
  const inUrl = placeholdersIn(url)
  const entries = Object.entries(parameters)
  return {
    type: 'object',
    properties: Object.fromEntries(entries.map(([name, { required: _, in: __, ...schema }]) => [name, schema])),
    required: entries.filter(([name, { required }]) => required || inUrl.includes(name)).map(([name]) => name),
    additionalProperties: false,
  }
}
