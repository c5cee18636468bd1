import { Hono } from 'hono'
import { streamSSE } from 'hono/streaming'
import { z } from 'zod'
import { type Move, nextMove } from './director.ts'
import { completionRequest } from './request.ts'
import { currentTurn } from './turn.ts'

/** A scripted model behind OpenAI's streaming chat-completions protocol. The pause lets you watch a reply stream. */
export function standIn({ pauseMs = 20 } = {}) {
  return new Hono().post('/chat/completions', async (c) => {
    const { data, error } = completionRequest.safeParse(await c.req.json().catch(() => undefined))
    if (error) return c.json({ error: { type: 'invalid_request_error', message: z.prettifyError(error) } }, 400)

    const move = nextMove(currentTurn(data.messages), new Set(data.tools.map((tool) => tool.function.name)))
    const head = {
      id: `chatcmpl-${crypto.randomUUID()}`,
      object: 'chat.completion.chunk',
      created: Math.floor(Date.now() / 1000),
      model: 'scripted',
    }
    return streamSSE(c, async (stream) => {
      const send = (delta: object, finish_reason: string | null = null) =>
        stream.writeSSE({ data: JSON.stringify({ ...head, choices: [{ index: 0, delta, finish_reason }] }) })

      await send({ role: 'assistant' })
      for (const delta of deltas(move)) {
        if (stream.aborted) return
        await stream.sleep(pauseMs)
        await send(delta)
      }
      await send({}, 'call' in move ? 'tool_calls' : 'stop')
      await stream.writeSSE({ data: '[DONE]' })
    })
  })
}

function deltas(move: Move): object[] {
  if ('reply' in move) return (move.reply.match(/(\S+\s*){1,2}/g) ?? []).map((content) => ({ content }))
  const called = { name: move.call.tool, arguments: JSON.stringify(move.call.input) }
  return [{ tool_calls: [{ index: 0, id: `call_${crypto.randomUUID()}`, type: 'function', function: called }] }]
}
