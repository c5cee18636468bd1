import { z } from 'zod'
import { plain } from '../markdown.ts'
import { call, type Scene } from '../scene.ts'

const found = z.object({ passages: z.array(z.object({ text: z.string() })) })

export const helpScenes: Scene[] = [
  {
    prompt: 'Can I return a bike?',
    hears: [/\b(returns?|warranty|guarantee)\b/i],
    *play(words) {
      const [best] = (yield* call('search_knowledge', { query: words.slice(0, 300) }, found)).passages
      return best ? `The help pages say: ${plain(best.text.replace(/\s+/g, ' '))}` : 'The help pages do not say.'
    },
  },
]
