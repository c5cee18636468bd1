import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Hono } from 'hono'
import type { PortalView } from '../../protocol/http.ts'
import { Refusal } from '../commands/refusal.ts'
import type { Portal } from '../projects/portal.ts'
import type { Versions } from '../projects/versions.ts'
import type { Services } from './services.ts'

const slot = '<script type="application/json" id="portal">'

/** The page that the iframe shows, and the reason when a site cannot show it. */
export function embedding({ versions, publicFolder }: Services) {
  return new Hono()
    .get('/widget/:portal', async (context) => {
      const portal = portalOf(versions, context.req.param('portal'))
      const origins = versions.originsOf(portal)
      const { imageOrigins } = portal.config
      const view = JSON.stringify(viewOf(portal, origins)).replaceAll('<', '\\u003c')
      const page = await readFile(join(publicFolder, 'widget.html'), 'utf8')
      return context.html(
        page.replace(slot, () => slot + view),
        200,
        {
          'Content-Security-Policy': [
            "default-src 'self'",
            ["img-src 'self' data:", ...imageOrigins].join(' '),
            "base-uri 'none'",
            "form-action 'none'",
            "object-src 'none'",
            `frame-ancestors ${origins.join(' ')}`,
          ].join('; '),
          // A site that isolates itself frames only pages that do the same. The stricter way would block most images.
          'Cross-Origin-Embedder-Policy': imageOrigins.length > 0 ? 'credentialless' : 'require-corp',
          'Cross-Origin-Resource-Policy': 'cross-origin',
          'Referrer-Policy': 'no-referrer',
          'Cache-Control': 'no-cache',
        },
      )
    })
    .get('/api/portals/:portal/embedding', (context) => {
      const key = context.req.param('portal')
      const origin = context.req.query('origin') ?? ''
      const portal = versions.current.portals.get(key)
      const problem = !portal
        ? unknownPortal(key)
        : versions.originsOf(portal).includes(origin)
          ? undefined
          : `The origin ${origin} may not embed the portal "${key}". Add it to portals.${key}.origins in pagehand.yaml.`
      return context.json({ problem }, 200, { 'Access-Control-Allow-Origin': '*' })
    })
}

export function portalOf(versions: Versions, key = '') {
  const portal = versions.current.portals.get(key)
  if (!portal) throw new Refusal('not-found', unknownPortal(key))
  return portal
}

const unknownPortal = (key: string) =>
  `There is no portal "${key}". Set data-portal to a key under "portals" in pagehand.yaml.`

function viewOf({ key, config, agent }: Portal, origins: string[]): PortalView {
  const { title, accent, imageOrigins, greeting, prompts, texts, modes, executions } = config
  const looks = { title, accent, imageOrigins, greeting, prompts, texts }
  return {
    key,
    ...looks,
    origins,
    modes,
    executions,
    files: config.files,
    timers: Boolean(agent.config.timers || agent.config.handoff),
  }
}
