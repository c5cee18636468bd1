import { createHmac } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { Json, JsonObject } from '../../protocol/chat.ts'
import type { EntryRecord } from '../chats/records.ts'
import type { Step } from '../chats/steps.ts'
import type { AssistantPart } from '../models/turns.ts'
import { isObject, nodesOf } from '../tools/schemas.ts'
import { choicesOf, offerAsText, wantsNumber } from './numeric-arguments.ts'
import { replacePersonalData } from './personal-data.ts'

/** No digits, which a later pass could take for a number, and no vowels, so that "email-change" is never a label. */
const letters = 'bcdfghjkmnpqrstv'
const label = `(?:email|bank|card|phone|number)-[${letters}]{6}`
/** A model may leave out the brackets, or start with a capital. */
const placeholder = new RegExp(String.raw`\[(${label})\]|${label}`, 'gi')

/**
 * Swaps personal data for placeholders such as `[email-kdcbpf]`, and back. A value always gets the same one for a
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

  /** `name` is that of the field which holds the text. */
  readonly hide = (text: string, name?: string) =>
    replacePersonalData(text, (value, kind) => `[${this.#labelFor(value, kind)}]`, name)

  readonly show = (text: string) =>
    text.replace(placeholder, (written, inner = written) => this.#values.get(inner.toLowerCase()) ?? written)

  hideIn<Value>(value: Value) {
    return mapTexts(value as Json, this.hide) as Value
  }

  /** `schema` says which arguments are numbers. */
  showIn(input: unknown, schema: JsonObject = {}) {
    return mapTexts(input as Json, this.show, (shown, name) => {
      const number = Number(shown)
      return `${number}` === shown && Number.isFinite(number) && wantsNumber(schema, name, number) ? number : shown
    })
  }

  /** Its words, and the values that it offers. Names and bounds stay, or it would no longer be a schema. */
  hideSchema(schema: JsonObject): JsonObject {
    const hidden = JSON.parse(JSON.stringify(schema), (_, it) => (typeof it === 'string' ? this.hide(it) : it))
    for (const node of nodesOf(hidden)) {
      const choices = choicesOf(node)
      for (const keyword of ['enum', 'const', 'default', 'examples']) {
        if (node[keyword] !== undefined) node[keyword] = this.hideIn(node[keyword])
      }
      if (!isDeepStrictEqual(choicesOf(node), choices)) offerAsText(node)
    }
    return hidden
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

  /** Shows a streaming text, holding back its last word, which may be part of a placeholder, until `end`. */
  showing(onText: (text: string) => void) {
    let held = ''
    return {
      add: (more: string) => {
        const ready = more.search(/[^a-z[-][a-z[-]*$/i) + 1
        if (ready > 0) onText(this.show(held + more.slice(0, ready)))
        held = ready > 0 ? more.slice(ready) : held + more
      },
      end: () => onText(this.show(held)),
    }
  }

  #labelFor(value: string, kind: string) {
    const digest = createHmac('sha256', this.#salt).update(value).digest()
    const label = `${kind}-${Array.from(digest.subarray(0, 6), (byte) => letters[byte % letters.length]).join('')}`
    this.#values.set(label, value)
    return label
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
  result.includes('… [cut: ')
    ? result.replace(/(?:(?:[\d ().,\t+-]|\\t){1,40}|[^\s"]{1,100})(?=… \[cut: )/g, '')
    : result

const hasPlaceholder = (text: string) => text.search(placeholder) >= 0

/** What the model wrote and thought. Its calls are taken from the entries. */
const wordsOf = ({ output }: Step) =>
  (JSON.parse(output ?? '[]') as AssistantPart[]).map((part) => ('text' in part ? part.text : '')).join('\n')

/** A number that `change` would alter as text, such as a phone's, becomes that text. `finish` gets every text. */
function mapTexts(
  whole: Json,
  change: (text: string, name?: string) => string,
  finish: (text: string, name: string) => Json = (text) => text,
) {
  function map(value: Json, name: string): Json {
    if (typeof value === 'string' || typeof value === 'number') {
      const changed = change(`${value}`, name)
      return typeof value === 'number' && changed === `${value}` ? value : finish(changed, name)
    }
    if (Array.isArray(value)) return value.map((item) => map(item, name))
    if (!isObject(value)) return value
    return Object.fromEntries(Object.entries(value).map(([key, inner]) => [change(key), map(inner, key)]))
  }
  return map(whole, '')
}
