import { z } from 'zod'
import { own } from '../../../protocol/settings.ts'
import { binding, sourceBase } from '../../config/schema.ts'
import { text } from '../../config/values.ts'
import { reusing } from '../../projects/reuse.ts'
import { boundTools } from '../../tools/bound-tools.ts'
import { freeName } from '../../tools/names.ts'
import type { SourceKind, ToolDefinition } from '../../tools/tool.ts'

const schema = sourceBase.extend({
  type: z.literal('composite'),
  sources: z.array(binding).min(1),
  tools: z.record(text, z.strictObject({ enabled: z.boolean().optional() })).optional(),
})

/** The tools of several sources as one. Each keeps its own source's access, limits and care with personal data. */
export const composite: SourceKind<z.infer<typeof schema>> = {
  schema,
  hasMembers: true,
  async open({ sources, tools: settings = {} }, { bind }) {
    const members = (await bind?.(sources, 'sources')) ?? []
    function gather() {
      const tools = new Map<string, ToolDefinition>()
      for (const member of members) {
        for (const tool of boundTools(member)) {
          const name = freeName(tool.name, member.binding.source, tools)
          tools.set(name, { ...tool, name, memberName: tool.name, isAlwaysOn: false })
        }
      }
      return [...tools.values()].filter(({ name }) => own(settings, name)?.enabled !== false)
    }
    const tools = reusing(() => members.map(({ source }) => source.tools), gather)
    return {
      tried: members.some(({ source }) => source.tried)
        ? Promise.all(members.map(({ source }) => source.tried)).then(() => {})
        : undefined,
      get notes() {
        return members.flatMap(({ source }) => source.notes ?? [])
      },
      get tools() {
        return tools()
      },
    }
  },
}
