import type { JsonObject } from '../../protocol/chat.ts'
import type { PageReport, PageTool } from '../../protocol/commands.ts'
import { limits } from '../../protocol/limits.ts'
import type { Tool } from '../shell.ts'
import { cut } from './text.ts'
import { publicTitle } from './title.ts'

/** Leaves room for the address, the title and the context. */
const toolBytes = limits.command - 64_000

/** Always fits the `page` command. */
export function report(url: string, tools: Tool[], context: JsonObject | undefined): PageReport {
  const encoder = new TextEncoder()
  const listed: PageTool[] = []
  let bytes = 0
  for (const { listing } of tools.slice(0, limits.pageTools)) {
    bytes += encoder.encode(`${JSON.stringify(listing)},`).length
    if (bytes > toolBytes) break
    listed.push(listing)
  }
  if (listed.length < tools.length) {
    console.warn(`Pagehand: only the first ${listed.length} of ${tools.length} tools fit in a report of the page`)
  }
  return { url, title: cut(publicTitle(), limits.title), tools: listed, context }
}
