import { list, paragraphs, plain } from './markdown.ts'
import { notOffered, type Outcome, outcomeOf } from './outcome.ts'
import { type Script, Setback, type ToolCall } from './scene.ts'
import { scenes } from './scenes/index.ts'
import type { Cue, Facts, Turn } from './turn.ts'

export type Move = { call: ToolCall } | { reply: string }

/** Replays the turn's scenes against the calls already made, up to the first new call or the reply. */
export function nextMove({ cues, facts, calls }: Turn, offered: Set<string>): Move {
  const script = playAll(cues, facts)
  const made = [...calls]
  const take = (tool: string) => (made[0]?.tool === tool ? made.shift() : undefined)
  let corrected = false

  let step = script.next()
  while (!step.done) {
    const { tool, find } = step.value
    const searched = find && take('find_tools')
    const call = take(tool)
    if (!call && made.length === 0) {
      if (offered.has(tool)) return { call: step.value }
      if (find && !searched && offered.has('find_tools'))
        return { call: { tool: 'find_tools', input: { query: find } } }
    }
    const outcome: Outcome = call ? outcomeOf(tool, call.answer) : notOffered(tool)
    if ('corrected' in outcome) corrected = true
    step = 'setback' in outcome ? script.throw(outcome.setback) : script.next(outcome.result)
  }
  return { reply: paragraphs(corrected && 'I used your correction from the card.', step.value) }
}

/** There are several cues when a timer has held the visitor's messages. */
function* playAll(cues: Cue[], facts: Facts): Script {
  const replies = new Set<string>()
  for (const cue of cues) {
    try {
      const played = play(cue, facts)
      replies.add(typeof played === 'string' ? played : yield* played)
    } catch (error) {
      if (!(error instanceof Setback)) throw error
      replies.add(error.message)
    }
  }
  return paragraphs(...replies) || help('')
}

function play({ kind, text }: Cue, facts: Facts) {
  if (kind === 'timer') {
    return scenes.findLast(({ wake }) => wake?.title.test(text))?.wake?.play(text) ?? `A timer fired: ${plain(text)}`
  }
  // The patterns backtrack, and no request that they know is longer than this.
  const words = text.slice(0, 500).replaceAll('’', "'").replace(/\s+/g, ' ').trim()
  const scene = scenes.findLast(({ hears, unless }) => hears.every((it) => it.test(words)) && !unless?.test(words))
  return scene?.play(words, facts) ?? help(words)
}

function help(words: string) {
  if (/^(thanks|thank you|cheers)\b/i.test(words)) return 'You are welcome.'
  const greeted = /^(hi|hello|hey|good \w+)\W*$|^help\W*$|what can you do/i.test(words)
  return paragraphs(
    `${greeted ? 'Hello!' : 'I did not understand that.'} I am a script, not a language model. I know requests like these:`,
    list(scenes.map(({ prompt }) => prompt)),
  )
}
