import type { Json } from '../../protocol/chat.ts'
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
