import {
  createMcpHandler,
  type Tool as McpTool,
  ProtocolError,
  ProtocolErrorCode,
  Server,
} from '@modelcontextprotocol/server'
import manifest from '../../package.json' with { type: 'json' }
import { modernize } from '../tools/schemas.ts'
import type { Tool } from '../tools/tool.ts'
import type { Group } from '../tools/toolbox.ts'
import type { Outcome } from './execute.ts'

/** Answers one MCP request for one source. It keeps no session, so any node can answer the next. */
export function answerMcp(
  { request, body }: { request: Request; body: unknown },
  group: Group,
  offered: Tool[],
  run: (tool: Tool, input: unknown) => Promise<Outcome>,
) {
  return createMcpHandler(() => {
    const about = { name: group.key, title: group.title, version: manifest.version }
    const server = new Server(about, { capabilities: { tools: {} }, instructions: group.description })
    server.setRequestHandler('tools/list', () => {
      // A client would keep an empty list for as long as it runs.
      if (group.unavailable === 'unreachable')
        throw new ProtocolError(ProtocolErrorCode.InternalError, `"${group.key}" cannot be reached.`)
      return { tools: offered.map(listed) }
    })
    server.setRequestHandler('tools/call', async ({ params }) => {
      const tool = group.tools.find(({ ownName }) => ownName === params.name)
      if (!tool) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool "${params.name}".`)
      const outcome = await run(tool, params.arguments ?? {})
      const text = outcome.status === 'done' ? outcome.result : JSON.stringify(outcome)
      return { content: [{ type: 'text', text }], isError: outcome.status !== 'done' }
    })
    return server
  }).fetch(request, { parsedBody: body })
}

const listed = ({ ownName, title, description, schema, class: toolClass }: Tool): McpTool => ({
  name: ownName,
  title,
  description,
  inputSchema: { ...modernize(schema), type: 'object' },
  annotations: { readOnlyHint: toolClass === 'read', destructiveHint: toolClass !== 'read' && toolClass !== 'write' },
})
