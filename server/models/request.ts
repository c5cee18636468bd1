import { jsonSchema, type ModelMessage, type ToolSet } from 'ai'
import type { Run } from '../chats/records.ts'
import type { Step } from '../chats/steps.ts'
import type { Image } from '../files/files.ts'
import { type Mask, withoutPlaceholders } from '../privacy/mask.ts'
import { schemaForModel } from '../tools/schemas.ts'
import type { Tool } from '../tools/tool.ts'
import type { Model } from './model.ts'
import { type Exchange, exchangeOf, turnsOf, withoutCalls } from './turns.ts'

export interface ModelRequest {
  instructions: string
  messages: ModelMessage[]
  tools?: ToolSet
}

interface Material {
  instructions: string
  tools: Tool[]
  run: Run
  /** Oldest first, ending with the step to take. */
  steps: Step[]
  images: Map<string, Image>
  mask?: Mask
}

/** About what a provider counts for an image, in bytes of text. */
const imageSize = 5_000

/** Builds every request that a model is sent. */
export function buildRequest(model: Model, { tools, run, images, mask, ...material }: Material): ModelRequest {
  const instructions = mask?.hide(material.instructions) ?? material.instructions
  const described = tools.map(({ name, description, schema, origin }) => {
    const shown = schemaForModel(schema)
    // A page may write its visitor's data into a tool, as in a list of their addresses to choose from.
    if (mask && origin === 'page') return { name, description: mask.hide(description), schema: mask.hideSchema(shown) }
    return { name, description, schema: shown }
  })
  const steps = material.steps.map((step) => mask?.hideStep(step) ?? withoutPlaceholders(step))
  const exchanges = fit(
    steps,
    run,
    model,
    model.room - sizeOf(instructions) - sizeOf(described) - images.size * imageSize,
  )
  if (tools.length === 0) return { instructions, messages: turnsOf(exchanges.flatMap(withoutCalls), images) }
  return {
    instructions,
    messages: turnsOf(exchanges, images),
    tools: Object.fromEntries(
      described.map(({ name, description, schema }) => [name, { description, inputSchema: jsonSchema(schema) }]),
    ),
  }
}

/** What each text of a step is cut to, in turn, until the step fits. */
const shortenings = [Number.POSITIVE_INFINITY, 16_000, 8_000, 4_000, 2_000, 1_000, 300]

/**
 * Chooses what the model sees of a chat that may be far larger than its context. The run's request and its latest
 * results come first, then the runs that set its timer, then whatever is most recent.
 */
function fit(steps: Step[], run: Run, model: Model, room: number) {
  const chosen = new Map<Step, Exchange>()
  let left = room

  function take(step: Step, share: number) {
    if (chosen.has(step)) return true
    for (const limit of shortenings) {
      const exchange = exchangeOf(step, model, limit)
      const size = sizeOf(exchange)
      if (size > left * share) continue
      chosen.set(step, exchange)
      left -= size
      return true
    }
    return false
  }

  const newestFirst = steps.toReversed()
  const ofRun = newestFirst.filter((step) => step.run === run.id)
  const essential = new Set([...ofRun.slice(-1), ...ofRun.slice(0, 2)])
  for (const step of essential) {
    if (!take(step, essential.size === 1 ? 1 : 0.7)) chosen.set(step, exchangeOf(step, model, 100))
  }
  for (const origin of run.origins) {
    const [request, ...rest] = steps.filter((step) => step.run === origin)
    if (request && take(request, 0.5)) rest.reverse().every((step) => take(step, 0.5))
  }
  newestFirst.every((step) => take(step, 1))

  return steps.flatMap((step) => chosen.get(step) ?? [])
}

const sizeOf = (value: unknown) => Buffer.byteLength(JSON.stringify(value))
