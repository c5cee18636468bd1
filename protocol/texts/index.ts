/**
 * Every text that a visitor reads is in this catalogue, in English. The server checks the owner's texts against it,
 * and widget/locales/ translates it. `{name}` is filled in, and `count` picks a plural form.
 * No button's name contains Send, Stop, Approve or another public one, so voice control and tests can tell them apart.
 */
import type { calls } from './calls.ts'
import type { chat } from './chat.ts'
import type { controls } from './controls.ts'

export const languages = ['en', 'es', 'fr', 'de', 'pt', 'ru', 'ja', 'zh', 'ar']

/** Each part is fetched with the first screen that needs it. */
interface Parts {
  chat: typeof chat
  calls: typeof calls
  controls: typeof controls
}
export type Part = keyof Parts
export type TextKey = keyof Parts['chat'] | keyof Parts['calls'] | keyof Parts['controls']

export type Text = string | (Partial<Record<Intl.LDMLPluralRule, string>> & { other: string })
export type Translation<Name extends Part> = Record<keyof Parts[Name], Text>

/** By language tag, with `default` for any other. */
export type ByLanguage<Value> = Partial<Record<string, Value>>

export const placeholder = /{(\w+)}/g

export const placeholdersOf = (text: Text) =>
  new Set(
    [...(typeof text === 'string' ? text : Object.values(text).join()).matchAll(placeholder)].map(([name]) => name),
  )
