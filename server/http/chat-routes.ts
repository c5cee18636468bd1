import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response'
import { Hono } from 'hono'
import { compress } from 'hono/compress'
import { z } from 'zod'
import { clientId, command } from '../../protocol/commands.ts'
import type { ToolGroup } from '../../protocol/http.ts'
import { openPage } from '../chats/pages.ts'
import { readOlder, readSnapshot, readState } from '../chats/reading.ts'
import { addVisitor, adoptChat, findVisitor } from '../chats/visitors.ts'
import { Refusal } from '../commands/refusal.ts'
import { submit } from '../commands/submit.ts'
import { newChatsOf } from '../metering/allowances.ts'
import { enforce } from '../projects/enforce.ts'
import { portalFor } from '../projects/portal.ts'
import { spend } from '../store/counters.ts'
import { type Group, Toolbox } from '../tools/toolbox.ts'
import { callerOf, nodeOf, noSuchChat, ownChat } from './access.ts'
import { bodyOf, limitBody, queryOf } from './input.ts'
import { measuredJson } from './output.ts'
import type { Services } from './services.ts'

const position = z.coerce
  .number()
  .int()
  .min(0)
  .max(2 ** 31 - 1)
const streamsPerNode = 20_000
const opening = z.object({ id: clientId.optional(), resume: clientId.optional() })
const following = z.object({ after: position, tab: clientId, once: z.string().optional() })
const paging = z.object({ before: position })
const listing = z.object({ tab: clientId.optional() })

/** The routes that protocol/http.ts describes. */
export function chatRoutes(services: Services) {
  const { versions, chats, streams } = services
  const { db } = chats

  return new Hono()
    .post('/', limitBody, compress(), async (context) => {
      const { portal, address, credentials } = await callerOf(context, services)
      const wanted = await bodyOf(context, opening)
      const known = await findVisitor(db, credentials)
      if (!known || !(await chats.find({ portal: portal.key, visitor: known, id: wanted.id }))) {
        // The site vouches for an identified visitor, so they are counted alone and not with their address.
        const who = { ...credentials, address: credentials.claims ? `visitor ${credentials.claims.id}` : address }
        const obstacle = await spend(db, newChatsOf(who, portal.config.limits))
        if (obstacle) throw Refusal.overLimit(obstacle.setting)
      }
      const visitor = known ?? (await addVisitor(db, credentials))
      const adopted = credentials.claims && (await adoptChat(db, credentials, visitor))
      if (adopted) chats.feed.moved(adopted)
      const resumed = wanted.resume && (await chats.find({ id: wanted.resume, portal: portal.key, visitor }))
      const id = await chats.open(
        { project: portal.project.key, portal: portal.key, visitor, id: wanted.id ?? adopted ?? resumed },
        portal.config,
      )
      if (!id) throw noSuchChat()
      await chats.change(id, (chat) => enforce(chat, portalFor(chat.state, portal)))
      return measuredJson(context, await readSnapshot(db, id))
    })
    .post('/:chat/commands', limitBody, async (context) => {
      const { portal, chat, address, credentials } = await ownChat(context, services)
      const where = {
        portal,
        configVersion: versions.current.number,
        address: credentials.claims ? undefined : address,
      }
      return context.json(await submit(chats, chat, await bodyOf(context, command), where))
    })
    .get('/:chat/events', async (context) => {
      const { chat, credentials, expiresAt } = await ownChat(context, services)
      const { after, tab, once } = queryOf(context, following)
      if (streams.size >= streamsPerNode)
        throw new Refusal('too-many', `A server keeps ${streamsPerNode} streams at most.`)
      const wish = { chat, token: credentials.token, tab, after, once: once !== undefined, expiresAt }
      void streams.serve(nodeOf(context).outgoing, wish)
      return RESPONSE_ALREADY_SENT
    })
    .get('/:chat/entries', compress(), async (context) => {
      const { chat } = await ownChat(context, services)
      return measuredJson(context, await readOlder(db, chat, queryOf(context, paging).before))
    })
    .get('/:chat/tools', compress(), async (context) => {
      const { portal, chat, credentials } = await ownChat(context, services)
      const page = await openPage(db, chat, queryOf(context, listing).tab)
      const { state } = await readState(db, chat)
      const toolbox = new Toolbox(portalFor(state, portal).agent, portal.config, state.settings, page, {
        signedIn: Boolean(credentials.claims),
      })
      return measuredJson(context, toolbox.groups.filter(({ tools }) => !tools[0]?.isAlwaysOn).map(shown))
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
