/** What a site hands over is checked at once, so that the error points at the line that caused it. */
import type { JsonObject } from '../../protocol/chat.ts'
import { limits } from '../../protocol/limits.ts'
import { toolClasses } from '../../protocol/policy.ts'
import type { ToolDefinition } from '../api.ts'
import type { Tool } from '../shell.ts'

/** Leaves room for the command that carries the value. */
const maxDepth = limits.depth - 8

export function need(condition: unknown, subject: string, expected: string): asserts condition {
  if (!condition) throw new TypeError(`Pagehand: ${subject} must be ${expected}`)
}

export function needText(value: unknown, subject: string, max: number) {
  need(typeof value === 'string' && value.trim() && value.length <= max, subject, `a text of 1 to ${max} characters`)
}

/** A copy, which later changes to `value` cannot push past the limits. */
export function copyJson(value: unknown, subject: string, max: number): JsonObject {
  const json = JSON.stringify(value)
  need(json?.[0] === '{' && json.length <= max, subject, `an object of at most ${max} characters as JSON`)
  const copy = JSON.parse(json)
  need(depth(copy) <= maxDepth, subject, `at most ${maxDepth} levels deep`)
  return copy
}

export function defineTool(definition: ToolDefinition<unknown>): Tool {
  needText(definition?.name, "a tool's name", 128)
  const { name, title, description, annotations, inputSchema = { type: 'object' }, describe, execute } = definition
  const hinted = annotations?.consequentialHint ? 'destructive' : annotations?.readOnlyHint ? 'read' : 'unclassified'
  const toolClass = definition.class ?? hinted

  if (title !== undefined) needText(title, `${name}'s title`, limits.title)
  needText(description, `${name}'s description`, limits.description)
  need(toolClasses.includes(toolClass), `${name}'s class`, 'read, write or destructive')
  need(typeof execute === 'function', `${name}'s execute`, 'a function')
  need(!describe || typeof describe === 'function', `${name}'s describe`, 'a function')

  const standard = inputSchema?.['~standard']
  const source = standard ? standard.jsonSchema?.input({ target: 'draft-2020-12' }) : inputSchema
  need(source, `${name}'s inputSchema`, 'a JSON Schema')
  const schema = copyJson(source, `${name}'s inputSchema`, limits.schema)
  need((schema.type ?? 'object') === 'object', `${name}'s inputSchema`, 'of type object')

  return {
    definition,
    listing: { name, title, description, class: toolClass, inputSchema: schema, describes: !!describe },
  }
}

function depth(value: unknown): number {
  return value && typeof value === 'object' ? 1 + Math.max(0, ...Object.values(value).map(depth)) : 0
}
