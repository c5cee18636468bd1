import type { HttpBindings } from '@hono/node-server'
import type { Context } from 'hono'
import { clientId } from '../../protocol/commands.ts'
import { identityHeader } from '../../protocol/http.ts'
import { type Credentials, findVisitor } from '../chats/visitors.ts'
import { Refusal } from '../commands/refusal.ts'
import { IdentityError } from '../projects/identity.ts'
import { portalOf } from './embedding.ts'
import type { Services } from './services.ts'

export const nodeOf = (context: Context): HttpBindings => context.env

export const noSuchChat = () => new Refusal('not-found', 'This visitor has no such chat.')

/** The portal that a request is for, and who sends it. */
export async function callerOf(context: Context, { versions, addresses }: Services) {
  const portal = portalOf(versions, context.req.param('portal'))
  const address = addresses.admit(nodeOf(context), portal.config.limits, context.req.path.endsWith('/events'))
  const token = /^Bearer ([\w-]{32,128})$/.exec(context.req.header('Authorization') ?? '')?.[1]
  if (!token) throw new Refusal('unauthorized', 'Send "Authorization: Bearer" with 32 to 128 random characters.')

  const jwt = context.req.header(identityHeader)
  const identity = await (jwt === undefined ? undefined : portal.verify(jwt))?.catch((error) => {
    throw error instanceof IdentityError ? new Refusal('unauthorized', error.message) : error
  })
  const credentials: Credentials = { project: portal.project.key, portal: portal.key, token, claims: identity?.claims }
  return { portal, address, credentials, expiresAt: identity?.expiresAt }
}

/** Every route with a chat in its address gets the chat from here, and so only the visitor's own. */
export async function ownChat(context: Context, services: Services) {
  const { chats } = services
  const caller = await callerOf(context, services)
  const visitor = await findVisitor(chats.db, caller.credentials)
  const chat =
    visitor &&
    (await chats.find({ id: clientId.catch('').parse(context.req.param('chat')), portal: caller.portal.key, visitor }))
  if (!visitor || !chat) throw noSuchChat()
  return { ...caller, visitor, chat }
}
