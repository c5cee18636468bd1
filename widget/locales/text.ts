import type { PortalView } from '../../protocol/http.ts'
import {
  type ByLanguage,
  languages,
  type Part,
  placeholder,
  type Text,
  type TextKey,
} from '../../protocol/texts/index.ts'

type Catalogue = Partial<Record<string, Text>>

const english = {
  chat: async () => (await import('../../protocol/texts/chat.ts')).chat,
  calls: async () => (await import('../../protocol/texts/calls.ts')).calls,
  controls: async () => (await import('../../protocol/texts/controls.ts')).controls,
}
const catalogue: Catalogue = {}
const owners: Catalogue = {}

/** What Intl formats for: the language of the texts, in the visitor's own variety if they speak it. */
export let locale = 'en'
let language = 'en'
/** Where to look among the owner's texts, best first. */
let wanted: string[] = []

/** Resolves once the first screen can be shown. */
export function setLanguage(tag: string, { title, texts = {} }: PortalView) {
  const varieties = varietiesOf(tag)
  const own = varieties.at(-1) ?? ''
  if (languages.includes(own)) language = own
  // An owner adds a language by giving texts in it.
  const isSpoken = language === own || Object.values(texts).some((text) => varieties.some((variety) => text[variety]))
  if (isSpoken) locale = varieties[0] ?? own
  wanted = [...varieties, language, 'default']

  for (const [key, text] of Object.entries(texts)) owners[key] = inLanguage(text)
  owners['chat.title'] ??= title
  document.documentElement.lang = locale
  document.dir = /^(ar|fa|he|ur)\b/.test(locale) ? 'rtl' : 'ltr'
  return loadTexts('chat')
}

/** `zh-Hant-TW`, `zh-Hant` and `zh`. */
function varietiesOf(tag: string) {
  try {
    const subtags = new Intl.Locale(tag.replaceAll('_', '-')).baseName.split('-')
    return subtags.map((_, dropped) => subtags.slice(0, subtags.length - dropped).join('-'))
  } catch {
    // A page may have anything in its `lang`.
    return []
  }
}

/** A translation that cannot be fetched gives way to English. */
export async function loadTexts(part: Part) {
  const translation = language === 'en' ? undefined : await import(`./${language}/${part}.ts`).catch(() => undefined)
  Object.assign(catalogue, translation?.default ?? (await english[part]()))
}

export const inLanguage = <Value>(choices: ByLanguage<Value> = {}) => wanted.map((tag) => choices[tag]).find(Boolean)

export const isTextKey = (key: string): key is TextKey => Object.hasOwn(catalogue, key)

export function t(key: TextKey, values: Record<string, string | number> = {}) {
  const entry = owners[key] ?? catalogue[key] ?? key
  const text =
    typeof entry === 'string'
      ? entry
      : (entry[new Intl.PluralRules(locale).select(Number(values.count))] ?? entry.other)
  return text.replace(placeholder, (whole, name: string) => {
    const value = values[name]?.toLocaleString(locale)
    // Isolated, so that a Latin name does not reorder the Arabic around it.
    return value && document.dir === 'rtl' ? `\u2068${value}\u2069` : (value ?? whole)
  })
}

/** A moment in the visitor's time zone, with its date unless that is today. */
export function formatMoment(at: number, now: number) {
  const moment = new Date(at)
  const isToday = moment.toDateString() === new Date(now).toDateString()
  return moment.toLocaleString(locale, { dateStyle: isToday ? undefined : 'medium', timeStyle: 'short' })
}
