import { Server } from '@modelcontextprotocol/server'

export const says = (text) => ({
  content: [{ type: 'text', text: typeof text === 'string' ? text : JSON.stringify(text) }],
})

/** A server with `tools`, by name. Each has `run(arguments, context)`, and any field of a listed tool. */
export function serverOf(tools, { list = undefined, oncall = undefined } = {}) {
  const server = new Server({ name: 'test', version: '1' }, { capabilities: { tools: { listChanged: true } } })
  const listed = () =>
    Object.entries(tools).map(([name, { run: _, ...tool }]) => ({ name, inputSchema: { type: 'object' }, ...tool }))
  server.setRequestHandler('tools/list', ({ params }) => list?.(params?.cursor, listed()) ?? { tools: listed() })
  server.setRequestHandler('tools/call', ({ params }, context) => {
    oncall?.(params.name)
    return tools[params.name].run?.(params.arguments, context) ?? says(`Did ${params.name}`)
  })
  return server
}
