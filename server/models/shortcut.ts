import { ReadableStream } from 'node:stream/web'
import { wrapLanguageModel } from 'ai'
import type { Model } from './model.ts'

type Parts = Awaited<ReturnType<Model['language']['doStream']>>['stream']
type Part = Parts extends AsyncIterable<infer Each> ? Each : never

/**
 * The same model, whose text goes to `onText` as it comes and on to the SDK in one piece.
 * The SDK passes each piece through many stages, which with hundreds of replies at once is most of the server's work.
 */
export function withShortcut(model: Model['language'], onText: (text: string) => void) {
  return wrapLanguageModel({
    model,
    middleware: {
      async wrapStream({ doStream }) {
        const { stream, ...rest } = await doStream()
        return { ...rest, stream: ReadableStream.from(gathered(stream, onText)) as Parts }
      },
    },
  })
}

async function* gathered(parts: Parts, onText: (text: string) => void) {
  let held: Extract<Part, { type: 'text-delta' }> | undefined
  for await (const part of parts) {
    if (part.type === 'text-delta') onText(part.delta)
    if (part.type === 'text-delta' && part.id === held?.id && !part.providerMetadata) {
      held.delta += part.delta
      continue
    }
    if (held) yield held
    held = part.type === 'text-delta' ? { ...part } : undefined
    if (!held) yield part
  }
  if (held) yield held
}
