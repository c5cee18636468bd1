import type { SourceKind } from '../tools/tool.ts'
import { api } from './api/index.ts'

/** By the `type` that a source has in the configuration. */
export const sourceKinds: Record<string, SourceKind> = { api }
