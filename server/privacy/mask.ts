import { createHmac } from 'node:crypto'
import type { Json, JsonObject } from '../../protocol/chat.ts'
import type { EntryRecord } from '../chats/records.ts'
import type { Step } from '../chats/steps.ts'
import type { AssistantPart } from '../models/turns.ts'
import { isObject, nodesOf } from '../tools/schemas.ts'
import { replacePersonalData } from './personal-data.ts'

const placeholder = /\[(?:email|bank|card|phone|number)-[a-p]{6}\]/g
const unfinishedPlaceholder = /\[[a-z]{0,6}(-[a-p]{0,6})?$/

/**
 * Swaps personal data for placeholders such as `[email-kdcapf]`, and back. A value always gets the same one for a
 * visitor, so nothing has to be stored: whatever the model can repeat was in the request that this mask hid.
 */
export class Mask {
  readonly #salt: string
  readonly #values = new Map<string, string>()

  /** `salt` never leaves the server, so that a placeholder cannot be checked against guesses. */
  constructor(salt: string) {
    this.#salt = salt
  }

  /** Whether it has met any personal data. */
  get isUsed() {
    return this.#values.size > 0
  }

  readonly hide = (text: string) =>
    replacePersonalData(text, (value, kind) => {
      // In letters, which no later pass could take for a number.
      const letters = [...createHmac('sha256', this.#salt).update(value).digest().subarray(0, 6)].map(
        (byte) => 97 + (byte % 16),
      )
      const stand = `[${kind}-${String.fromCharCode(...letters)}]`
      this.#values.set(stand, value)
      return stand
    })

  readonly show = (text: string) => text.replace(placeholder, (stand) => this.#values.get(stand) ?? stand)

  hideIn<Value>(value: Value) {
    return mapTexts(value as Json, this.hide) as Value
  }

  /** A placeholder is text, also where it stands for an argument that `schema` wants as a number. */
  showIn(input: unknown, schema: JsonObject = {}) {
    return mapTexts(input as Json, this.show, (shown, name) =>
      `${Number(shown)}` === shown && takesNumber(schema, name) ? Number(shown) : shown,
    )
  }

  /** Before any text is cut to fit, which could leave half of a value unrecognized. */
  hideStep(step: Step): Step {
    const entries = step.entries.map((entry) => this.#hideEntry(entry))
    const note = step.note && this.hide(step.note)
    // The provider's own parts may be signed, so they go whole or not at all. Their ids and signatures are no one's data.
    const words = wordsOf(step)
    const isClean = this.hide(words) === words && !hasPlaceholder(this.show(words))
    return { ...step, entries, note, output: isClean ? step.output : null }
  }

  /** Shows a streaming text, holding back what may be the start of a placeholder until `end`. */
  showing(onText: (text: string) => void) {
    let held = ''
    return {
      add: (more: string) => {
        const text = held + more
        held = unfinishedPlaceholder.exec(text.slice(-14))?.[0] ?? ''
        onText(this.show(text.slice(0, text.length - held.length)))
      },
      end: () => onText(held),
    }
  }

  #hideEntry(entry: EntryRecord): EntryRecord {
    if (entry.kind === 'wake') return { ...entry, title: this.hide(entry.title) }
    if (entry.kind === 'reply') return { ...entry, text: this.hide(entry.text) }
    if (entry.kind === 'message')
      return { ...entry, text: this.hide(entry.text), internal: this.hideIn(entry.internal) }
    const { input, proposed, internal } = entry
    return {
      ...entry,
      ...this.hideIn({ input, proposed }),
      internal: { ...internal, result: withoutCutWord(this.hide(internal.result ?? '')) },
    }
  }
}

/** For a chat that is no longer masked, where nothing would swap back a placeholder that the model repeats. */
export const withoutPlaceholders = (step: Step): Step =>
  hasPlaceholder(step.output ?? '') ? { ...step, output: null } : step

/** A long result is cut before it is stored, perhaps within a value, whose first half no shape would fit. */
const withoutCutWord = (result: string) =>
  result.includes('… [cut: ') ? result.replace(/(?:[\d ().+-]{1,40}|[^\s"]{1,100})(?=… \[cut: )/g, '') : result

const hasPlaceholder = (text: string) => text.search(placeholder) >= 0

/** What the model wrote and thought. Its calls are taken from the entries. */
const wordsOf = ({ output }: Step) =>
  (JSON.parse(output ?? '[]') as AssistantPart[]).map((part) => ('text' in part ? part.text : '')).join('\n')

function takesNumber(schema: JsonObject, name: string) {
  const types = nodesOf(schema)
    .map(({ properties }) => isObject(properties) && properties[name])
    .filter(isObject)
    .flatMap((argument) => nodesOf(argument).flatMap(({ type }) => type))
  return !types.includes('string') && (types.includes('number') || types.includes('integer'))
}

/** A number that `change` would alter as text, such as a phone's, becomes that text. `finish` gets what was altered. */
function mapTexts(
  whole: Json,
  change: (text: string) => string,
  finish: (changed: string, name: string) => Json = (changed) => changed,
) {
  function map(value: Json, name: string): Json {
    if (typeof value === 'string' || typeof value === 'number') {
      const changed = change(`${value}`)
      return changed === `${value}` ? value : finish(changed, name)
    }
    if (Array.isArray(value)) return value.map((item) => map(item, name))
    if (!isObject(value)) return value
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [change(key), map(inner, key)]))
  }
  return map(whole, '')
}
