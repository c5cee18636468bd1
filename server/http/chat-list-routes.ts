import { Hono } from 'hono'
import { compress } from 'hono/compress'
import { deleteChat } from '../chats/deletion.ts'
import { listChats } from '../chats/listing.ts'
import { findVisitor } from '../chats/visitors.ts'
import { callerOf, ownChat } from './access.ts'
import { measuredJson } from './output.ts'
import type { Services } from './services.ts'

/** The routes of protocol/http.ts that list and delete a visitor's chats. */
export function chatListRoutes(services: Services) {
  const { chats } = services
  return new Hono()
    .get('/', compress(), async (context) => {
      const { portal, credentials } = await callerOf(context, services)
      const visitor = await findVisitor(chats.db, credentials)
      return measuredJson(context, visitor ? await listChats(chats.db, { portal: portal.key, visitor }) : [])
    })
    .delete('/:chat', async (context) => {
      const { chat } = await ownChat(context, services)
      await deleteChat(chats, chat)
      return context.json({})
    })
}
