import { Hono } from 'hono'
import { z } from 'zod'
import { clientId } from '../../protocol/commands.ts'
import type { PrivacyView, Upload } from '../../protocol/http.ts'
import { limits } from '../../protocol/limits.ts'
import { factsOf } from '../chats/facts.ts'
import { readState } from '../chats/reading.ts'
import { findVisitor } from '../chats/visitors.ts'
import { attach } from '../commands/attach.ts'
import { Refusal } from '../commands/refusal.ts'
import { eraseVisitor } from '../privacy/erasure.ts'
import { type Portal, portalFor } from '../projects/portal.ts'
import { titleOf } from '../tools/toolbox.ts'
import { callerOf, ownChat } from './access.ts'
import { limitTo, queryOf } from './input.ts'
import type { Services } from './services.ts'

const attachment = z.object({ id: clientId, name: z.string().min(1).max(255) })
const uploadsPerAddress = 2
const uploadsPerNode = 20

/** The routes of protocol/http.ts for what a visitor hands over, and takes back. */
export function personalRoutes(services: Services) {
  const { chats } = services
  /** The addresses of the uploads in progress, each of which is held in memory. */
  const uploading: string[] = []

  return new Hono()
    .post('/:chat/files', async (context) => {
      const { portal, chat, visitor, address, credentials } = await ownChat(context, services)
      const file = queryOf(context, attachment)
      if (
        uploading.length >= uploadsPerNode ||
        uploading.filter((other) => other === address).length >= uploadsPerAddress
      ) {
        throw new Refusal('too-many', 'Too many files are being read at once.')
      }
      uploading.push(address)
      try {
        // Only now, since a body of unstated length is read whole in order to measure it.
        await limitTo(limits.file)(context, async () => {})
        const bytes = new Uint8Array(await context.req.arrayBuffer())
        const who = {
          project: portal.project.key,
          portal: portal.key,
          visitor,
          address: credentials.claims ? undefined : address,
        }
        const { state } = await readState(chats.db, chat)
        return context.json<Upload>({ problem: await attach(chats, chat, file, bytes, portalFor(state, portal), who) })
      } finally {
        uploading.splice(uploading.indexOf(address), 1)
      }
    })
    .get('/:chat/privacy', async (context) => {
      const { portal, chat, visitor } = await ownChat(context, services)
      const { state } = await readState(chats.db, chat)
      const facts = (await factsOf(chats.db, visitor)).flatMap(({ kind, name, value }) =>
        kind === 'segment' ? [] : { kind, name, value },
      )
      return context.json<PrivacyView>({
        ...recipientsOf(portalFor(state, portal)),
        retentionDays: portal.config.retentionDays,
        facts,
      })
    })
    .delete('/', async (context) => {
      const visitor = await findVisitor(chats.db, (await callerOf(context, services)).credentials)
      if (visitor) await eraseVisitor(chats, visitor)
      return context.json({})
    })
}

const vendors = { openai: 'OpenAI', anthropic: 'Anthropic', google: 'Google', 'openai-compatible': undefined }

function recipientsOf({ agent: { config, sources } }: Portal) {
  const { operator, provider, baseUrl } = config.model
  return {
    // Another server's address may be private, so only the owner can say who runs it.
    modelOperator: operator ?? (baseUrl ? undefined : vendors[provider]),
    services: sources
      .filter(({ source }) => !source.tools[0]?.isAlwaysOn)
      .map(({ binding, config }) => ({
        title: config.title ?? titleOf(binding.source),
        personalData: config.personalData,
      })),
    notifiesStaff: Boolean(config.notify),
  }
}
