import { Hono } from 'hono'
import { compress } from 'hono/compress'
import { z } from 'zod'
import { clientId, command } from '../../protocol/commands.ts'
import type { ToolGroup } from '../../protocol/http.ts'
import { openPage } from '../chats/pages.ts'
import { readOlder, readSnapshot, readState } from '../chats/reading.ts'
import { addVisitor, adoptChat, findVisitor } from '../chats/visitors.ts'
import { submit } from '../commands/submit.ts'
import { enforce } from '../projects/enforce.ts'
import { type Group, Toolbox } from '../tools/toolbox.ts'
import { callerOf, noSuchChat, ownChat } from './access.ts'
import type { Services } from './app.ts'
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
export function chatRoutes(services: Services) {
  const { project, chats, streams } = services
  const { db } = chats

  return new Hono()
    .post('/', limitBody, compress(), async (context) => {
      const { portal, credentials } = await callerOf(context, services)
      const wanted = await bodyOf(context, opening)
      const visitor = (await findVisitor(db, credentials)) ?? (await addVisitor(db, credentials))
      const adopted = credentials.claims && (await adoptChat(db, credentials, visitor))
      if (adopted) chats.feed.moved(adopted)
      const id = await chats.open(
        { project: project.key, portal: portal.key, visitor, id: wanted.id ?? adopted },
        portal.config,
      )
      if (!id) throw noSuchChat()
      await chats.change(id, (chat) => enforce(chat, portal))
      return context.json(await readSnapshot(db, id))
    })
    .post('/:chat/commands', limitBody, async (context) => {
      const { portal, chat } = await ownChat(context, services)
      const where = { portal, configVersion: project.current.number }
      return context.json(await submit(chats, chat, await bodyOf(context, command), where))
    })
    .get('/:chat/events', async (context) => {
      const { chat, credentials, expiresAt } = await ownChat(context, services)
      const { after, tab, once } = queryOf(context, following)
      return streams.open(context, {
        chat,
        browser: credentials.token,
        tab,
        after,
        once: once !== undefined,
        expiresAt,
      })
    })
    .get('/:chat/entries', compress(), async (context) => {
      const { chat } = await ownChat(context, services)
      return context.json(await readOlder(db, chat, queryOf(context, paging).before))
    })
    .get('/:chat/tools', compress(), async (context) => {
      const { portal, chat, credentials } = await ownChat(context, services)
      const page = await openPage(db, chat, queryOf(context, listing).tab)
      const { state } = await readState(db, chat)
      const toolbox = new Toolbox(portal.agent, portal.config, state.settings, page, Boolean(credentials.claims))
      return context.json(toolbox.groups.map(shown))
    })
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
