import { wrapLanguageModel } from 'ai'
import type { Model } from './model.ts'

type Part =
  Awaited<ReturnType<Model['language']['doStream']>>['stream'] extends ReadableStream<infer Each> ? Each : never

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
        let held: Extract<Part, { type: 'text-delta' }> | undefined
        const gathering = new TransformStream<Part, Part>({
          transform(part, onward) {
            if (part.type === 'text-delta') onText(part.delta)
            if (part.type === 'text-delta' && part.id === held?.id && !part.providerMetadata) {
              held.delta += part.delta
              return
            }
            if (held) onward.enqueue(held)
            held = part.type === 'text-delta' ? { ...part } : undefined
            if (!held) onward.enqueue(part)
          },
          flush: (onward) => held && onward.enqueue(held),
        })
        return { ...rest, stream: stream.pipeThrough(gathering) }
      },
    },
  })
}
