import { Hono } from 'hono'
import { type ErrorBody, errorStatus } from '../../protocol/http.ts'
import { ChatDeleted } from '../chats/deletion.ts'
import { Refusal } from '../commands/refusal.ts'
import { metrics } from '../metering/metrics.ts'
import { limitReached } from '../webhooks/events.ts'
import { assets } from './assets.ts'
import { chatListRoutes } from './chat-list-routes.ts'
import { chatRoutes } from './chat-routes.ts'
import { clientRoutes } from './client-routes.ts'
import { embedding } from './embedding.ts'
import { ownerRoutes } from './owner-routes.ts'
import { personalRoutes } from './personal-routes.ts'

import type { Services } from './services.ts'

export function createApp(services: Services) {
  return new Hono()
    .use(async (context, next) => {
      context.header('X-Content-Type-Options', 'nosniff')
      context.header('Cache-Control', 'no-store')
      await next()
    })
    .get('/healthz', async (context) => {
      await services.chats.db.selectFrom('chats').select('id').limit(1).execute()
      return context.text('ok')
    })
    .route('/', assets(services.publicFolder))
    .route('/', embedding(services))
    .route('/', ownerRoutes(services.ownerToken))
    .route('/api/client/v1', clientRoutes(services))
    .use('/api/portals/:portal/*', async (context, next) => {
      await next()
      const portal = services.versions.current.portals.get(context.req.param('portal'))
      if (portal && context.error instanceof Refusal && context.error.limit)
        await limitReached(services.chats.db, portal, context.error.limit)
    })
    .route('/api/portals/:portal/chats', chatRoutes(services))
    .route('/api/portals/:portal/chats', personalRoutes(services))
    .route('/api/portals/:portal/chats', chatListRoutes(services))
    .notFound(() => {
      throw new Refusal('not-found', 'There is nothing at this address.')
    })
    .onError((thrown, context) => {
      const error = thrown instanceof ChatDeleted ? new Refusal('not-found', thrown.message) : thrown
      if (!(error instanceof Refusal)) services.log.error({ err: error, route: context.req.path }, 'A request broke')
      const { code, message, fields } =
        error instanceof Refusal ? error : new Refusal('internal', "See the server's log.")
      metrics.refusals.inc({ code })
      return context.json<ErrorBody>({ error: { code, message, fields } }, errorStatus[code])
    })
}
