/**
 * Every text that a visitor reads is in a catalogue under en/. `{name}` is filled in, and `count` picks a plural form.
 * No button's name contains Send, Stop, Approve or another public one, so voice control and tests can tell them apart.
 */
import { chat } from './en/chat.ts'

type Plural = Partial<Record<Intl.LDMLPluralRule, string>> & { other: string }

/** What Intl formats for: the catalogue's language, in the visitor's own variety if they speak it. */
export let locale = 'en'

export function setLanguage(tag: string) {
  try {
    if (new Intl.Locale(tag).language === 'en') locale = tag
  } catch {
    // A page may have anything in its `lang`.
  }
  document.documentElement.lang = locale
}

export const textsOf =
  <Key extends string>(catalogue: Record<Key, string | Plural>) =>
  (key: Key, values: Record<string, string | number> = {}) => {
    const entry: string | Plural = catalogue[key]
    const text =
      typeof entry === 'string'
        ? entry
        : (entry[new Intl.PluralRules(locale).select(Number(values.count))] ?? entry.other)
    return text.replace(/{(\w+)}/g, (_, name: string) => values[name]?.toLocaleString(locale) ?? '')
  }

export const t = textsOf(chat)

/** A moment in the visitor's time zone, with its date unless that is today. */
export function formatMoment(at: number, now: number) {
  const moment = new Date(at)
  const isToday = moment.toDateString() === new Date(now).toDateString()
  return moment.toLocaleString(locale, { dateStyle: isToday ? undefined : 'medium', timeStyle: 'short' })
}
