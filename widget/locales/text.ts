import { en } from './en.ts'

export type TextKey = keyof typeof en
type Plural = Partial<Record<Intl.LDMLPluralRule, string>> & { other: string }
export type Catalogue = Record<TextKey, string | Plural>

const catalogue: Catalogue = en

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

export const isTextKey = (key: string): key is TextKey => Object.hasOwn(catalogue, key)

export function t(key: TextKey, values: Record<string, string | number> = {}) {
  const entry = catalogue[key]
  const text =
    typeof entry === 'string'
      ? entry
      : (entry[new Intl.PluralRules(locale).select(Number(values.count))] ?? entry.other)
  return text.replace(/{(\w+)}/g, (_, name: string) => values[name]?.toLocaleString(locale) ?? '')
}

/** A moment in the visitor's time zone, with its date unless that is today. */
export function formatMoment(at: number, now: number) {
  const moment = new Date(at)
  const isToday = moment.toDateString() === new Date(now).toDateString()
  return moment.toLocaleString(locale, { dateStyle: isToday ? undefined : 'medium', timeStyle: 'short' })
}
