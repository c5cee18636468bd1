import { type Context, Hono } from 'hono'
import { compress } from 'hono/compress'
import { z } from 'zod'
import { clientId, command } from '../../protocol/commands.ts'
import type { ToolGroup } from '../../protocol/http.ts'
import { openPage } from '../chats/pages.ts'
import { readOlder, readSnapshot, readState } from '../chats/reading.ts'
import { findOrAddVisitor, findVisitor } from '../chats/visitors.ts'
import { Refusal } from '../commands/refusal.ts'
import { submit } from '../commands/submit.ts'
import { enforce } from '../projects/enforce.ts'
import { type Group, Toolbox } from '../tools/toolbox.ts'
import type { Services } from './app.ts'
import { portalOf } from './embedding.ts'
import { bodyOf, limitBody, queryOf } from './input.ts'

const position = z.coerce
  .number()
  .int()
  .min(0)
  .max(2 ** 31 - 1)
const opening = z.object({ id: clientId.optional() })
const following = z.object({ after: position, tab: clientId, once: z.string().optional() })
const paging = z.object({ before: position })
const listing = z.object({ tab: clientId.optional() })

/** The routes that protocol/http.ts describes. */
export function chatRoutes({ project, chats, streams }: Services) {
  const { db } = chats
  const noSuchChat = () => new Refusal('not-found', 'This visitor has no such chat.')

  /** Every route with a chat in its address gets the chat from here, and so only the visitor's own. */
  async function ownChat(context: Context) {
    const portal = portalOf(project, context.req.param('portal'))
    const visitor = await findVisitor(db, project.key, tokenOf(context))
    const chat = visitor && (await chats.find({ id: context.req.param('chat') ?? '', portal: portal.key, visitor }))
    if (!chat) throw noSuchChat()
    return { portal, chat }
  }

  return new Hono()
    .post('/', limitBody, compress(), async (context) => {
      const portal = portalOf(project, context.req.param('portal'))
      const token = tokenOf(context)
      const wanted = await bodyOf(context, opening)
      const owner = { portal: portal.key, visitor: await findOrAddVisitor(db, project.key, token) }
      const id = await chats.open({ ...owner, project: project.key, id: wanted.id }, portal.config)
      if (!id) throw noSuchChat()
      await chats.change(id, (chat) => enforce(chat, portal))
      return context.json(await readSnapshot(db, id))
    })
    .post('/:chat/commands', limitBody, async (context) => {
      const { portal, chat } = await ownChat(context)
      const where = { portal, configVersion: project.current.number }
      return context.json(await submit(chats, chat, await bodyOf(context, command), where))
    })
    .get('/:chat/events', async (context) => {
      const { chat } = await ownChat(context)
      const { after, tab, once } = queryOf(context, following)
      return streams.open(context, { chat, browser: tokenOf(context), tab, after, once: once !== undefined })
    })
    .get('/:chat/entries', compress(), async (context) => {
      const { chat } = await ownChat(context)
      return context.json(await readOlder(db, chat, queryOf(context, paging).before))
    })
    .get('/:chat/tools', compress(), async (context) => {
      const { portal, chat } = await ownChat(context)
      const page = await openPage(db, chat, queryOf(context, listing).tab)
      const { state } = await readState(db, chat)
      return context.json(new Toolbox(portal.agent, portal.config, state.settings, page).groups.map(shown))
    })
}

function tokenOf(context: Context) {
  const token = /^Bearer ([\w-]{32,128})$/.exec(context.req.header('Authorization') ?? '')?.[1]
  if (!token) throw new Refusal('unauthorized', 'Send "Authorization: Bearer" with 32 to 128 random characters.')
  return token
}

const shown = ({ key, title, unavailable, tools }: Group): ToolGroup => ({
  key,
  title,
  unavailable,
  tools: tools.map(({ name, title, description, class: toolClass, origin, group, startsOn, rule, unavailable }) => ({
    ...{ name, title, class: toolClass, origin, group, startsOn, rule, unavailable },
    description: description.slice(0, 300),
  })),
})
