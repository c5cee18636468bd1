import { createHmac } from 'node:crypto'
import type { Json } from '../../protocol/chat.ts'
import type { EntryRecord } from '../chats/records.ts'
import type { Step } from '../chats/steps.ts'
import { replacePersonalData } from './personal-data.ts'

const placeholder = /\[[a-z]{4,6}-[a-p]{6}\]/g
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

  showIn<Value>(value: Value) {
    return mapTexts(value as Json, this.show) as Value
  }

  /** Before any text is cut to fit, which could leave half of a value unrecognized. */
  hideStep(step: Step): Step {
    const entries = step.entries.map((entry) => this.#hideEntry(entry))
    // The provider's own parts may be signed, so they go whole or not at all.
    const isClean = step.output && this.hide(step.output) === step.output
    return { ...step, entries, note: step.note && this.hide(step.note), output: isClean ? step.output : null }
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
      internal: { ...internal, result: this.hide(internal.result ?? '') },
    }
  }
}

/** A number that `change` would alter as text, such as a phone's, becomes that text. */
function mapTexts(value: Json, change: (text: string) => string): Json {
  if (typeof value === 'string') return change(value)
  if (typeof value === 'number') return change(`${value}`) === `${value}` ? value : change(`${value}`)
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change))
  if (!value || typeof value !== 'object') return value
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [change(key), mapTexts(inner, change)]))
}
