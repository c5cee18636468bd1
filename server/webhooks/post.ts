import { createHmac } from 'node:crypto'
import type { Webhook } from '../config/webhooks.ts'

export const timeoutMs = 15_000

/** Signs by the Standard Webhooks scheme. Resolves with why it failed, if it did, and never with the address. */
export async function post({ url, secret }: Webhook, id: string, body: string, cutOff: AbortSignal) {
  const timestamp = `${Math.floor(Date.now() / 1000)}`
  const signature = createHmac('sha256', Buffer.from(secret.replace(/^whsec_/, ''), 'base64'))
    .update(`${id}.${timestamp}.${body}`)
    .digest('base64')
  try {
    const response = await fetch(url, {
      method: 'POST',
      headers: {
        'content-type': 'application/json',
        'webhook-id': id,
        'webhook-timestamp': timestamp,
        'webhook-signature': `v1,${signature}`,
      },
      body,
      redirect: 'manual',
      signal: AbortSignal.any([cutOff, AbortSignal.timeout(timeoutMs)]),
    })
    await response.body?.cancel()
    return response.ok ? undefined : `HTTP ${response.status}`
  } catch (error) {
    return ((error as Error).cause as NodeJS.ErrnoException | undefined)?.code ?? 'No answer'
  }
}
