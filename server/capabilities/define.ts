import { z } from 'zod'
import type { Json, JsonObject } from '../../protocol/chat.ts'
import type { ChatCallContext, ToolDefinition } from '../tools/tool.ts'

interface Definition<Shape extends z.ZodRawShape> extends Omit<ToolDefinition, 'schema' | 'runs'> {
  input: Shape
  run(input: z.infer<z.ZodObject<Shape>>, context: ChatCallContext): Json | Promise<Json>
}

export const schemaOf = (shape: z.ZodRawShape) => z.toJSONSchema(z.object(shape), { io: 'input' }) as JsonObject

/** A capability's tool, whose one description of its arguments gives both their schema and their type. */
export function define<Shape extends z.ZodRawShape>({ input, run, ...tool }: Definition<Shape>): ToolDefinition {
  type Input = Parameters<typeof run>[0]
  // Arguments have been checked against the schema by the time that any tool runs.
  return { ...tool, schema: schemaOf(input), runs: { in: 'chat', run: (args, context) => run(args as Input, context) } }
}
