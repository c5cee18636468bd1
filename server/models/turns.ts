import type { AssistantContent, FilePart, ModelMessage, TextPart, ToolCallPart, ToolResultPart } from 'ai'
import type { Json } from '../../protocol/chat.ts'
import { clip } from '../chats/clip.ts'
import type { CallRecord } from '../chats/records.ts'
import type { Step } from '../chats/steps.ts'
import type { Image } from '../files/files.ts'
import { legalName } from '../tools/names.ts'
import type { Model } from './model.ts'

export type AssistantPart = Exclude<AssistantContent, string>[number]

/** One step as the model sees it. */
export interface Exchange {
  note: string | null
  heard: string[]
  /** The ids of the images that came with what was heard. */
  images?: string[]
  said: AssistantPart[]
  /** One for each call in `said`, in order. */
  results: string[]
}

/** Data in a user turn. No text inside can close the tag. */
export const tagged = (tag: string, data: Json) => `<${tag}>${JSON.stringify(data).replaceAll('<', '\\u003c')}</${tag}>`

/** `limit` shortens every text of the step. Only a whole step, for the model that wrote it, keeps provider state. */
export function exchangeOf(step: Step, { identity, config }: Model, limit = Number.POSITIVE_INFINITY): Exchange {
  const heard: string[] = []
  const images: string[] = []
  const calls: CallRecord[] = []
  let text = ''
  for (const entry of step.entries) {
    if (entry.kind === 'message') {
      for (const file of entry.internal?.files ?? []) {
        heard.push(tagged('file', { ...file, ...(file.text && { text: clip(file.text, limit) }) }))
        if (file.isImage) images.push(file.file_id)
      }
      heard.push(clip(entry.text, limit))
    }
    if (entry.kind === 'wake') heard.push(tagged('timer', { title: entry.title, scheduled_id: entry.internal.timer }))
    if (entry.kind === 'reply' && entry.state !== 'cut') text = clip(entry.text, limit)
    if (entry.kind === 'call') calls.push(entry)
  }

  const asked = calls.map((call): ToolCallPart => {
    const input = call.proposed ?? call.input
    const fits = JSON.stringify(input).length <= limit
    return {
      type: 'tool-call',
      toolCallId: step.model === identity ? call.internal.callId : '',
      toolName: legalName(call.tool),
      input: fits ? input : {},
    }
  })
  const isOwn = step.model === identity && limit === Number.POSITIVE_INFINITY
  const parts: AssistantPart[] =
    isOwn && step.output ? withCalls(JSON.parse(step.output), asked) : [{ type: 'text', text }, ...asked]
  const said = parts.filter((part) =>
    part.type === 'text' ? part.text.trim() : part.type !== 'reasoning' || config.returnReasoning,
  )
  return {
    note: step.note && clip(step.note, limit),
    heard,
    images,
    // Reasoning that led to nothing is refused as an empty turn.
    said: said.some(({ type }) => type === 'text' || type === 'tool-call') ? said : [],
    results: calls.map((call) => clip(call.internal.result ?? '', limit)),
  }
}

/** The provider's own parts, with each call's name and input as they were made legal. */
function withCalls(parts: AssistantPart[], calls: ToolCallPart[]) {
  const waiting = [...calls]
  return parts.flatMap((part) => {
    if (part.type !== 'tool-call') return part
    const call = waiting.shift()
    return call ? { ...part, ...call } : []
  })
}

/**
 * Joins exchanges into turns that the strictest chat template accepts: the user's first, no two alike in a row,
 * the model's after every set of results, and no id twice.
 */
export function turnsOf(exchanges: Exchange[], shown: Map<string, Image>): ModelMessage[] {
  const turns: Turn[] = []
  const ids = new Set<string>()
  const append = (turn: Turn) => {
    const last = turns.at(-1)
    if (turn.content.length === 0) return
    if (last?.role === turn.role) return void (last.content as unknown[]).push(...turn.content)
    if (last?.role === 'tool' && turn.role === 'user') turns.push({ role: 'assistant', content: [textPart('OK.')] })
    turns.push(turn)
  }

  for (const { note, heard, images = [], said, results } of exchanges) {
    const lastResult = turns.at(-1)?.content.at(-1)
    if (heard.length === 0 && !lastResult) continue
    if (heard.length === 0 && lastResult?.type === 'tool-result' && lastResult.output.type === 'text') {
      // A turn of its own would break into the model's work on its calls.
      if (note) lastResult.output.value += `\n\n${note}`
    } else {
      const pictures = images.map((id) => imagePart(shown.get(id)))
      append({ role: 'user', content: [...pictures, ...[...(note ? [note] : []), ...heard].map(textPart)] })
    }

    const content = said.map((part) =>
      part.type === 'tool-call' ? { ...part, toolCallId: unusedId(part, ids) } : part,
    )
    append({ role: 'assistant', content })
    const calls = content.filter((part) => part.type === 'tool-call')
    append({ role: 'tool', content: calls.map((call, index) => resultPart(call, results[index] ?? '')) })
  }
  return turns
}

/** For a request without tools, in which some providers refuse calls and results. */
export function withoutCalls({ note, heard, images, said, results }: Exchange): Exchange[] {
  const calls = said.filter((part) => part.type === 'tool-call')
  const told = calls.map((call, index) =>
    tagged('call', { tool: call.toolName, arguments: call.input as Json, result: results[index] ?? '' }),
  )
  const words = said.flatMap((part) => (part.type === 'text' ? textPart(part.text) : []))
  return [
    { note, heard, images, said: words, results: [] },
    ...(told.length ? [{ note: null, heard: told, said: [], results: [] }] : []),
  ]
}

type Turn =
  | { role: 'user'; content: (TextPart | FilePart)[] }
  | { role: 'assistant'; content: AssistantPart[] }
  | { role: 'tool'; content: ToolResultPart[] }

const textPart = (text: string): TextPart => ({ type: 'text', text: text.toWellFormed() })

const imagePart = (image?: Image): TextPart | FilePart =>
  image ? { type: 'file', ...image } : textPart('(An image that you cannot be shown.)')

const resultPart = ({ toolCallId, toolName }: ToolCallPart, value: string): ToolResultPart => ({
  type: 'tool-result',
  toolCallId,
  toolName,
  output: { type: 'text', value: value.toWellFormed() },
})

/** Nine letters and digits suit every provider. */
function unusedId({ toolCallId }: ToolCallPart, used: Set<string>) {
  let id = toolCallId
  for (let count = used.size; used.has(id) || !/^[\w-]{1,40}$/.test(id); count++)
    id = `c${String(count).padStart(8, '0')}`
  used.add(id)
  return id
}
