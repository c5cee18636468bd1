import { z } from 'zod'
import type { JsonObject } from '../../../protocol/chat.ts'
import { limits } from '../../../protocol/limits.ts'
import type { ToolClass } from '../../../protocol/policy.ts'
import { own } from '../../../protocol/settings.ts'
import { clip } from '../../chats/clip.ts'
import { declares, isObject } from '../../tools/schemas.ts'
import type { ToolDefinition } from '../../tools/tool.ts'
import { schemaProblem } from '../../tools/validation.ts'
import { usesClaims } from './claims.ts'
import type { FixedArguments, McpConfig } from './config.ts'
import type { Redact } from './failures.ts'
import { declaration, without } from './fixed-arguments.ts'
import type { Listing } from './listing.ts'

/** What a call needs to know of its tool. */
export interface Target {
  name: string
  /** As the server gave it, with the arguments that the model does not see. */
  inputSchema: JsonObject
  fixed: FixedArguments
  isRead: boolean
  timeoutSeconds: number
}

export type Offer = Omit<ToolDefinition, 'runs'> & { target: Target }

const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined)

const listedTool = z.object({
  name: z.string().min(1).max(256),
  title: lenient(z.string()),
  description: lenient(z.string()),
  inputSchema: z.unknown().optional(),
  annotations: lenient(
    z.object({ title: lenient(z.string()), readOnlyHint: lenient(z.boolean()), destructiveHint: lenient(z.boolean()) }),
  ),
  execution: lenient(z.object({ taskSupport: z.string() })),
})
type ListedTool = z.infer<typeof listedTool>

const mostNotes = 50

/** Reads a server's list as the owner wants it offered, and says what was left out. */
export function catalogue({ entries, isCut }: Listing, config: McpConfig, redact: Redact) {
  const notes = isCut ? [`The list of tools goes on. Only the first ${entries.length} are read.`] : []
  const listed = new Map<string, ListedTool>()
  for (const entry of entries) {
    const { data: tool } = listedTool.safeParse(entry)
    if (!tool) notes.push('A tool is skipped: it has no usable name.')
    else if (listed.has(tool.name)) notes.push(`"${tool.name}" is listed twice. The first counts.`)
    else listed.set(tool.name, tool)
  }
  for (const name of Object.keys(config.tools).filter((name) => !listed.has(name))) {
    notes.push(`"${name}" is under "tools", but the server has no such tool.`)
  }

  const usable: [ListedTool, JsonObject][] = []
  for (const tool of listed.values()) {
    if (own(config.tools, tool.name)?.enabled === false) continue
    const problem = problemOf(tool, config, redact)
    if (problem) notes.push(`"${tool.name}" is skipped: ${problem}.`)
    else usable.push([tool, tool.inputSchema as JsonObject])
  }

  // Misspelt, or renamed by the server, it would leave the model to say who the visitor is.
  const isTaken = (name: string) => usable.some(([, schema]) => declaration(schema, name) !== undefined)
  const stray = Object.keys(config.arguments).find((name) => !isTaken(name))
  if (stray) notes.unshift(`All tools are skipped: none has the argument "${stray}", which "arguments" sets.`)

  const distinct = [...new Set(notes)]
  const rest = distinct.splice(mostNotes)
  if (rest.length > 0) distinct.push(`There are ${rest.length} more such notes.`)
  return {
    offers: stray ? [] : usable.map(([tool, schema]) => offer(tool, schema, config, redact)),
    notes: distinct.map((note) => clip(redact(note), limits.note)),
  }
}

function problemOf({ name, inputSchema, execution }: ListedTool, config: McpConfig, redact: Redact) {
  if (redact(name) !== name) return 'its name holds a value of "env", or a credential'
  if (execution?.taskSupport === 'required') return 'it runs only as a task'
  if (!isObject(inputSchema)) return 'it has no inputSchema'
  try {
    if (JSON.stringify(inputSchema).length > limits.schema) return `its inputSchema is over ${limits.schema} characters`
    const fixed = Object.keys(own(config.tools, name)?.arguments ?? {})
    const allFixed = [...Object.keys(config.arguments), ...fixed]
    const buried = allFixed.find((argument) => declares(without(inputSchema, allFixed), argument))
    if (buried) return `"${buried}" is fixed, but lies inside another argument, where the model would give it`
    const stray = fixed.find((argument) => declaration(inputSchema, argument) === undefined)
    return stray ? `it has no argument "${stray}", which its "arguments" sets` : schemaProblem(inputSchema)
  } catch {
    return 'its inputSchema cannot be read'
  }
}

function offer(tool: ListedTool, inputSchema: JsonObject, config: McpConfig, redact: Redact): Offer {
  const { name, annotations } = tool
  const settings = own(config.tools, name)
  const title = settings?.title ?? tool.title ?? annotations?.title
  const toolClass = settings?.class ?? (config.trustAnnotations ? classOf(annotations) : 'unclassified')
  const fixed = { ...config.arguments, ...settings?.arguments }
  const taken = Object.keys(fixed).filter((argument) => declaration(inputSchema, argument) !== undefined)
  return {
    name,
    title: title && clip(redact(title), limits.title),
    description: clip(redact(settings?.description || tool.description || title || name), limits.description),
    class: toolClass,
    schema: redacted(without(inputSchema, taken), redact),
    credits: 1,
    needsSignIn: [...Object.values(config.headers ?? {}), ...taken.map((argument) => fixed[argument])].some(usesClaims),
    callsPerHour: settings?.callsPerHour ?? config.callsPerHour,
    target: {
      name,
      inputSchema,
      fixed,
      isRead: toolClass === 'read',
      timeoutSeconds: settings?.timeoutSeconds ?? config.timeoutSeconds,
    },
  }
}

/** MCP takes a tool that changes something to be destructive, unless it says otherwise. */
function classOf({ readOnlyHint, destructiveHint }: ListedTool['annotations'] = {}): ToolClass {
  if (destructiveHint) return 'destructive'
  if (readOnlyHint) return 'read'
  if (destructiveHint === false) return 'write'
  return readOnlyHint === false ? 'destructive' : 'unclassified'
}

const redacted = (schema: JsonObject, redact: Redact): JsonObject =>
  JSON.parse(JSON.stringify(schema), (_, value: unknown) => {
    if (typeof value === 'string') return redact(value)
    return isObject(value)
      ? Object.fromEntries(Object.entries(value).map(([key, inner]) => [redact(key), inner]))
      : value
  })
