import { z } from 'zod'
import { own } from '../../protocol/settings.ts'
import type { AgentConfig } from '../config/schema.ts'
import { type Capability, ToolError } from '../tools/tool.ts'
import { schemaOf } from './define.ts'

/** Posts to one of the owner's webhooks. The model picks a recipient by name, and never sees an address. */
export const notify = ({ recipients, callsPerHour }: NonNullable<AgentConfig['notify']>): Capability => ({
  tools: [
    {
      name: 'notify',
      description: `Sends a short message to the site's staff. No answer comes back here. ${Object.entries(recipients)
        .map(([name, { description }]) => `${name}: ${description}`)
        .join('; ')}`,
      class: 'write',
      callsPerHour,
      schema: schemaOf({ recipient: z.enum(Object.keys(recipients)), message: z.string().min(1).max(2_000) }),
      runs: {
        in: 'server',
        async run({ recipient = '', message = '' }, { chat, claims }) {
          // A chat service shows `text`, and would take <…> in it for a mention or a disguised link.
          const text = String(message).replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
          const response = await fetch(own(recipients, String(recipient))?.url ?? '', {
            method: 'POST',
            headers: { 'content-type': 'application/json' },
            body: JSON.stringify({
              text,
              message,
              recipient,
              portal: chat.portal,
              chat: chat.id,
              visitor: claims?.id ?? null,
            }),
            redirect: 'manual',
            signal: AbortSignal.timeout(10_000),
          }).catch(() => {
            // The error may hold the address, which is a secret.
            throw new ToolError('', { state: 'unknown', cause: 'unreachable' })
          })
          await response.body?.cancel()
          if (!response.ok) throw new ToolError(`The recipient answered ${response.status}.`)
          return { notified: recipient }
        },
      },
    },
  ],
})
