import { hash, timingSafeEqual } from 'node:crypto'
import { finished } from 'node:stream/promises'
import { type Context, Hono } from 'hono'
import { z } from 'zod'
import { own } from '../../protocol/settings.ts'
import { execute, type Outcome, outcomeOf } from '../client-api/execute.ts'
import { type Client, decisionOn, groupsOf } from '../client-api/offer.ts'
import { vouching } from '../client-api/vouching.ts'
import { Refusal } from '../commands/refusal.ts'
import { hasApi } from '../projects/portal.ts'
import type { Tool } from '../tools/tool.ts'
import type { Group } from '../tools/toolbox.ts'
import { nodeOf } from './access.ts'
import { bodyOf, check, limitBody } from './input.ts'
import type { Services } from './services.ts'

const args = z.record(z.string(), z.unknown()).default({})
const actionCall = z.strictObject({ arguments: args })
const mcpCall = z.strictObject({ tool: z.string(), arguments: args })

const refusalStatus = { 'bad-arguments': 422, 'personal-data': 422, 'hourly-limit': 429, unreachable: 502 } as const

/** A project's tools without an agent, behind its API token. A "tool" in these addresses is a source, and an "action" one of its tools. */
export function clientRoutes({ versions, chats, clientCalls, log }: Services) {
  function clientOf(context: Context): Client {
    const given = /^Bearer +(.+)$/i.exec(context.req.header('Authorization') ?? '')?.[1] ?? ''
    const matches = (token: string) => timingSafeEqual(hash('sha256', token, 'buffer'), hash('sha256', given, 'buffer'))
    const project = [...versions.current.projects.values()].filter(hasApi).find(({ api }) => matches(api.config.token))
    if (!project)
      throw new Refusal('unauthorized', 'Send the token under a project\'s "api" as "Authorization: Bearer".')
    const vouched = check(vouching, context.req.header())
    return { project, claims: vouched['pagehand-visitor'], approvedBy: vouched['pagehand-approved-by'] }
  }

  function run(context: Context, tool: Tool, input: unknown, client: Client) {
    const running = execute(tool, input, client, chats, log)
    const answered = Promise.allSettled([running, finished(nodeOf(context).outgoing)])
    clientCalls.add(answered)
    void answered.then(() => clientCalls.delete(answered))
    return running
  }

  function groupOf(context: Context) {
    const client = clientOf(context)
    const group = groupsOf(client).find(({ key }) => key === context.req.param('key'))
    if (!group) throw new Refusal('not-found', 'No source of that key is bound under this project\'s "api".')
    return { client, group }
  }

  async function answer(context: Context, { client, group }: ReturnType<typeof groupOf>, name: string, input: unknown) {
    const tool = group.tools.find(({ ownName }) => ownName === name)
    // A source that has never been reached has no tools yet.
    const cause = group.tools.length === 0 ? group.unavailable : undefined
    if (!tool && !cause) throw new Refusal('not-found', `"${group.key}" has no such tool.`)
    const outcome = tool ? await run(context, tool, input, client) : outcomeOf({ state: 'not-run', cause })
    return context.json(outcome, statusOf(outcome))
  }

  return new Hono()
    .use(limitBody)
    .get('/tools', (context) => {
      const client = clientOf(context)
      return context.json({ tools: groupsOf(client).map((group) => shown(group, client, false)) })
    })
    .get('/tools/:key', (context) => {
      const { client, group } = groupOf(context)
      return context.json(shown(group, client, true))
    })
    .post('/tools/:key/actions/:action/execute', async (context) => {
      const found = groupOf(context)
      return answer(context, found, context.req.param('action'), (await bodyOf(context, actionCall)).arguments)
    })
    .post('/mcp/:key/execute', async (context) => {
      const found = groupOf(context)
      const call = await bodyOf(context, mcpCall)
      return answer(context, found, call.tool, call.arguments)
    })
    .get('/mcp', (context) => {
      const client = clientOf(context)
      const listed = groupsOf(client).filter(({ key }) => client.project.api.config.discoverable.includes(key))
      return context.json({
        servers: listed.map(({ key, title, description }) => ({
          key,
          title,
          description,
          path: `${context.req.path}/${key}`,
        })),
      })
    })
    .all('/mcp/:key', async (context) => {
      const { client, group } = groupOf(context)
      const canRun = (tool: Tool) =>
        ({ run: true, ask: Boolean(client.approvedBy), refuse: false })[decisionOn(tool, client).verdict]
      const { answerMcp } = await import('../client-api/mcp.ts')
      const body = context.req.method === 'POST' ? await bodyOf(context, z.unknown()) : undefined
      return answerMcp({ request: context.req.raw, body }, group, group.tools.filter(canRun), (tool, input) =>
        run(context, tool, input, client),
      )
    })
}

function statusOf(outcome: Outcome) {
  if (outcome.status === 'done') return 200
  return outcome.status === 'not-run' ? (own(refusalStatus, outcome.cause ?? '') ?? 403) : 502
}

const shown = ({ key, title, description, unavailable, tools }: Group, client: Client, withSchemas: boolean) => ({
  key,
  title,
  description,
  unavailable,
  actions: tools.map((tool) => ({
    key: tool.ownName,
    title: tool.title,
    class: tool.class,
    ...decisionOn(tool, client),
    ...(withSchemas && { description: tool.description, inputSchema: tool.schema }),
  })),
})
