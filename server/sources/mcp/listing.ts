import type { Client } from '@modelcontextprotocol/client'
import { z } from 'zod'

const mostTools = 5_000
const mostPages = 200

/** Looser than the client's `listTools`, which refuses a whole list for one faulty tool. */
const page = z.object({ tools: z.array(z.unknown()), nextCursor: z.string().nullish() })

export interface Listing {
  entries: unknown[]
  /** There was more than is read. */
  isCut: boolean
}

export async function listTools(client: Client, timeoutMs: number): Promise<Listing> {
  if (!client.getServerCapabilities()?.tools) return { entries: [], isCut: false }
  const deadline = Date.now() + timeoutMs
  const cursors = new Set<string>()
  let entries: unknown[] = []
  for (let params = {}; ; ) {
    const timeout = Math.max(1, deadline - Date.now())
    const { tools, nextCursor: cursor } = await client.request({ method: 'tools/list', params }, page, { timeout })
    entries = entries.concat(tools)
    // A cursor that comes back would lead round the same pages.
    const hasMore = cursor && !cursors.has(cursor)
    if (!hasMore || entries.length >= mostTools || cursors.size + 1 === mostPages) {
      return { entries: entries.slice(0, mostTools), isCut: Boolean(hasMore) || entries.length > mostTools }
    }
    cursors.add(cursor)
    params = { cursor }
  }
}
