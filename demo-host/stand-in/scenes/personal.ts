import { z } from 'zod'
import { bold, list, paragraphs, plain } from '../markdown.ts'
import { call, type Scene } from '../scene.ts'
import { note } from '../turn.ts'

const anything = z.unknown()
const memories = z.array(z.object({ fact: z.string() })).catch([])
const variables = z.object({ frame_size: z.string() }).catch({ frame_size: '' })
const segments = z.object({ segments: z.array(z.string()) })

/** What the server has marked as data in the instructions. */
const dataIn = (system: string, tag: string) => note(tag, system.match(`<${tag}>.*</${tag}>`)?.[0] ?? '')

export const personalScenes: Scene[] = [
  {
    prompt: 'Remember that I ride a tandem',
    hears: [/^(please )?remember (that )?(?!me\b|to\b)\S/i],
    *play(words) {
      yield* call('remember', { fact: words.replace(/^(please )?remember (that )?/i, '').slice(0, 300) }, anything)
      return 'I will remember that. You can see and delete it under Tools, in Privacy.'
    },
  },
  {
    prompt: 'My frame size is 54',
    hears: [/\bframe size\b.*\b\d\d\b/i],
    *play(words) {
      const value = words.match(/\b\d\d\b/)?.[0]
      yield* call('set_variable', { name: 'frame_size', value }, anything)
      return `Noted: ${value} cm.`
    },
  },
  {
    prompt: 'Sign me up for the newsletter',
    hears: [/\bnewsletter\b/i],
    *play(words) {
      const leaves = /\b(off|out|unsubscribe|stop|remove|leave|no more|don'?t)\b/i.test(words)
      yield* call(leaves ? 'remove_from_segment' : 'add_to_segment', { segment: 'newsletter' }, anything)
      return leaves ? 'You are off the newsletter.' : 'You are on the newsletter.'
    },
  },
  {
    prompt: 'What do you know about me?',
    hears: [/\b(know|remember) about me\b/i],
    *play(_, { system }) {
      const { frame_size: size } = variables.parse(dataIn(system, 'variables'))
      const known = [
        ...memories.parse(dataIn(system, 'memory')).map(({ fact }) => `You said: ${plain(fact)}`),
        ...(size ? [`Your frame size is ${plain(size)} cm`] : []),
        ...(yield* call('check_segments', {}, segments)).segments.map((name) => `You are on the ${plain(name)} list`),
      ]
      return known.length > 0 ? list(known) : 'Nothing yet.'
    },
  },
  {
    prompt: 'Can you see demo@example.com?',
    hears: [/\bcan you see\b/i, /@|\d{6}|\[\w+-\w{6}\]/],
    play(words) {
      const hidden = words.match(/\[\w+-\w{6}\]/)?.[0]
      if (!hidden) return 'Yes. To hide it from me, tick the box under Tools, in Privacy, and ask again.'
      return `No. I was given the placeholder ${bold(hidden.slice(1, -1))}, which Pagehand turns back into ${hidden} for you.`
    },
  },
  {
    prompt: 'What is in my file?',
    hears: [/\b(my|this|the|that) (file|attachment|document)\b/i],
    play(_, { file }) {
      if (!file) return 'Attach one with the paper clip, and ask again.'
      return paragraphs(`${bold(file.name)} begins:`, `> ${plain((file.text ?? '').slice(0, 300))}`)
    },
  },
  {
    prompt: 'Put me through to a mechanic',
    hears: [/\b(mechanic|front desk)\b/i],
    *play(words) {
      const agent = /mechanic/i.test(words) ? 'mechanic' : 'shop'
      yield* call('hand_off', { agent }, anything)
      return agent === 'mechanic'
        ? 'You are with the mechanic’s agent now. Ask for the front desk to go back.'
        : 'You are back at the front desk.'
    },
  },
  {
    prompt: 'Tell the manager that the bell is too loud',
    hears: [/\bmanager\b/i],
    *play(words) {
      yield* call('notify', { recipient: 'manager', message: words }, anything)
      return 'I have told the manager, who in this demo is the terminal that started it.'
    },
  },
  {
    prompt: 'Block me',
    hears: [/^(please )?block me\b/i],
    *play() {
      yield* call('block_visitor', { reason: 'They asked to see how it works.' }, anything)
      return 'You are blocked. “Reset the shop’s data” signs you in as a new customer.'
    },
  },
]
