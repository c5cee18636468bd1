import type { Logger } from 'pino'
import type { Json } from '../../protocol/chat.ts'
import type { ToolClass } from '../../protocol/policy.ts'
import type { Ending } from '../chats/calls.ts'
import { ToolError } from './tool.ts'

/** How a tool's run ends. Anything but a ToolError is a fault of the server's own, and is thrown on. */
export async function attempt(run: () => Json | Promise<Json>): Promise<Ending> {
  try {
    const result = await run()
    return { state: 'done', result: typeof result === 'string' ? result : JSON.stringify(result) }
  } catch (error) {
    if (error instanceof ToolError) return { ...error.ending, detail: error.message }
    throw error
  }
}

/** How a run ends that threw anything else. */
export function brokenOff(tool: { name: string; class: ToolClass }, error: unknown, log?: Logger): Ending {
  log?.error({ tool: tool.name, err: error }, 'A tool broke')
  return { state: tool.class === 'read' ? 'failed' : 'unknown', detail: 'The tool broke on the server.' }
}
