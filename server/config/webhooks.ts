import { z } from 'zod'
import { webUrl } from './values.ts'

const webhookEvents = ['chat.started', 'reply.unread', 'limit.reached'] as const
export type WebhookEvent = (typeof webhookEvents)[number]

export const webhook = z.strictObject({
  url: webUrl.refine(
    (url) => !/^\w+:\/\/[^/?#]*@/.test(url),
    'Remove the name and password. The signature proves who sends.',
  ),
  secret: z
    .string()
    .regex(/^whsec_[A-Za-z\d+/]{32,}={0,2}$/, 'Write whsec_ and then what "openssl rand -base64 32" prints.'),
  events: z
    .array(z.enum(webhookEvents))
    .min(1)
    .default([...webhookEvents]),
  unreadSeconds: z.number().positive().max(86_400).default(120),
})
export type Webhook = z.infer<typeof webhook>
