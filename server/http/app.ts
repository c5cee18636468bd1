import { Hono } from 'hono'
import type { Logger } from 'pino'
import { type ErrorBody, errorStatus } from '../../protocol/http.ts'
import type { Chats } from '../chats/chats.ts'
import { Refusal } from '../commands/refusal.ts'
import type { Project } from '../projects/project.ts'
import { assets } from './assets.ts'
import { chatRoutes } from './chat-routes.ts'
import { embedding } from './embedding.ts'
import type { Streams } from './streams.ts'

export interface Services {
  project: Project
  chats: Chats
  streams: Streams
  log: Logger
  /** The folder with the built bridge and widget. */
  publicFolder: string
}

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
    .route('/api/portals/:portal/chats', chatRoutes(services))
    .notFound(() => {
      throw new Refusal('not-found', 'There is nothing at this address.')
    })
    .onError((error, context) => {
      if (!(error instanceof Refusal)) services.log.error({ err: error, route: context.req.path }, 'A request broke')
      const { code, message, fields } =
        error instanceof Refusal ? error : new Refusal('internal', "See the server's log.")
      return context.json<ErrorBody>({ error: { code, message, fields } }, errorStatus[code])
    })
}
