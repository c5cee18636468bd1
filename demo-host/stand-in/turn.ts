import { z } from 'zod'
import type { CompletionRequest } from './request.ts'

/** What a scene answers: the visitor's words, or the title of a timer that fired. */
export type Cue = { kind: 'words' | 'timer'; text: string }

/** What a scene may know without a tool. */
export interface Facts {
  system: string
  /** From the page's `setContext`. */
  openOrder?: string
  /** The last that was attached. */
  file?: z.infer<typeof fileNote>
}

/** All that awaits one reply, and the calls made for it so far. */
export interface Turn {
  cues: Cue[]
  facts: Facts
  calls: { tool: string; answer: string }[]
}

const contextNote = z.object({
  page: z.object({ context: z.object({ openOrder: z.string().nullish() }).optional() }),
})
const fileNote = z.object({ name: z.string(), text: z.string().optional() })
const timerNote = z.object({ title: z.string() })

const goOn = /^\W*(please |yes,? )?(continue|go on|go ahead|carry on|keep going|proceed|resume)( please)?\W*$/i

/** The stand-in keeps nothing between requests: it finds its place in the transcript, as a model does. */
export function currentTurn(messages: CompletionRequest['messages']): Turn {
  const facts: Facts = { system: '' }
  const toolById = new Map<string | undefined, string>()
  let turn: Turn = { cues: [], facts, calls: [] }

  function notePage(text: string) {
    const { data } = contextNote.safeParse(note('context', text))
    if (data) facts.openOrder = data.page.context?.openOrder ?? undefined
  }

  function hear(cue: Cue) {
    const underway = turn.calls.length > 0
    if (underway && cue.kind === 'words' && goOn.test(cue.text)) return
    // A copy of the facts, so that a scene keeps to its order when the visitor moves on to another page.
    turn = { cues: [...(underway ? [] : turn.cues), cue], facts: { ...facts }, calls: [] }
  }

  for (const { role, content, tool_calls, tool_call_id } of messages) {
    if (role === 'system') facts.system += `${content.join('\n')}\n`
    if (role === 'user') {
      for (const text of content) {
        notePage(text)
        facts.file = fileNote.safeParse(note('file', text)).data ?? facts.file
        const timer = timerNote.safeParse(note('timer', text)).data
        if (timer) hear({ kind: 'timer', text: timer.title })
        else if (!/^<(\w+)>.*<\/\1>$/s.test(text)) hear({ kind: 'words', text })
      }
    }
    if (role === 'assistant') {
      for (const call of tool_calls ?? []) toolById.set(call.id, call.function.name)
      // Pagehand writes "OK." between a result and a message that interrupts the work. That is no reply.
      if (!tool_calls?.length && content.join('') !== 'OK.') turn = { cues: [], facts, calls: [] }
    }
    if (role === 'tool') {
      const [answer = '', ...notes] = content.join('').split(/\n\n(?=<context>)/)
      turn.calls.push({ tool: toolById.get(tool_call_id) ?? '', answer })
      notes.forEach(notePage)
    }
  }
  return turn
}

export const note = (tag: string, text: string) => parseJson(text.match(`^<${tag}>([^]*)</${tag}>$`)?.[1] ?? '')

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}
