import type { SourceKind } from '../../tools/tool.ts'
import { type McpConfig, mcpConfig } from './config.ts'

/** The tools of an MCP server. Its client is large, and is loaded only for a configuration that needs it. */
export const mcp: SourceKind<McpConfig> = {
  schema: mcpConfig,
  needsOnly: true,
  open: async (config, surroundings) => new (await import('./source.ts')).McpSource(config, surroundings),
}
