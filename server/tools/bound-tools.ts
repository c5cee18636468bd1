import type { BoundSource, ToolDefinition } from './tool.ts'

const strictestFirst = ['stop', 'mask', 'pass'] as const

/** The tools that a binding takes from its source, each with what that source's configuration says of all. */
export function boundTools({ binding: { source: key, only }, config, source }: BoundSource): ToolDefinition[] {
  const named = Array.isArray(only) && new Set(only)
  return source.tools
    .filter(({ name }) => !named || named.has(name))
    .map((tool) => ({
      ...tool,
      countedAs: tool.countedAs ?? `${key} ${tool.name}`,
      needsSignIn: tool.needsSignIn || config.access === 'identified',
      personalData: strictestFirst.find((care) => care === tool.personalData || care === config.personalData),
    }))
}
