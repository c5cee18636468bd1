import type { JsonObject } from '../../protocol/chat.ts'
import type { PageTool } from '../../protocol/commands.ts'
import { limits } from '../../protocol/limits.ts'
import { own } from '../../protocol/settings.ts'
import type { Page } from '../chats/pages.ts'
import type { PortalConfig } from '../config/schema.ts'
import type { ToolDefinition } from './tool.ts'
import { schemaProblem } from './validation.ts'

/** Keeps the tools that a model can be shown, and tells the developer of the rest. */
export function vetPageTools(tools: PageTool[], portal: PortalConfig, portalKey: string) {
  const kept = new Map<string, PageTool>()
  const warnings: string[] = []
  for (const tool of tools) {
    const problem = problemOf(tool, portal, portalKey)
    if (problem) warnings.push(`The page tool "${tool.name}" is left out: ${problem}.`)
    else kept.set(tool.name, tool)
  }
  return { tools: [...kept.values()], warnings: warnings.slice(0, 20) }
}

function problemOf({ name, inputSchema }: PageTool, portal: PortalConfig, portalKey: string) {
  if (!isAllowed(name, portal))
    return `declare it under portals.${portalKey}.pageTools, or set undeclaredPageTools: true`
  if (JSON.stringify(inputSchema).length > limits.schema) return `its inputSchema is over ${limits.schema} characters`
  return schemaProblem(inputSchema)
}

const isAllowed = (name: string, portal: PortalConfig) => portal.undeclaredPageTools || own(portal.pageTools, name)

/** The page's tools. What the owner declared of one wins over what the page says. */
export function pageTools(page: Page, portal: PortalConfig): ToolDefinition[] {
  return page.tools
    .filter(({ name }) => isAllowed(name, portal))
    .map((tool) => {
      const declared = own(portal.pageTools, tool.name)
      return {
        name: tool.name,
        title: declared?.title ?? tool.title,
        description: declared?.description ?? tool.description,
        class: declared?.class ?? tool.class,
        schema: (declared?.inputSchema as JsonObject | undefined) ?? tool.inputSchema,
        runs: { in: 'page', tab: page.tab, url: page.url, pageClass: tool.class, describes: tool.describes },
      }
    })
}
