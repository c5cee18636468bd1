import type { SourceKind } from '../tools/tool.ts'
import { api } from './api/index.ts'
import { composite } from './composite/index.ts'
import { knowledge } from './knowledge/index.ts'
import { mcp } from './mcp/index.ts'
import { openapi } from './openapi/index.ts'
import { postman } from './postman/index.ts'

/** By the `type` that a source has in the configuration. */
export const sourceKinds: Record<string, SourceKind> = { api, openapi, postman, mcp, knowledge, composite }
