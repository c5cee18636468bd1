import type { PagehandOptions } from '../api.ts'

/** What the server has against this page showing the chat, if anything. */
export async function askServer({ server, portal }: PagehandOptions): Promise<string | undefined> {
  const query = new URLSearchParams({ origin: location.origin })
  const response = await fetch(`${server}/api/portals/${encodeURIComponent(portal)}/embedding?${query}`, {
    credentials: 'omit',
    referrerPolicy: 'origin',
    signal: AbortSignal.timeout(3_000),
  })
  return (await response.json()).problem
}
