import type { PortalView } from '../../protocol/http.ts'
import { type ByLanguage, type Part, placeholder, type Text, type TextKey } from '../../protocol/texts/index.ts'

type Catalogue = Partial<Record<string, Text>>

/** A call's texts come `first`, with the chat's: as two files they would weigh more. The controls' come `later`. */
const sources = {
  en: () => import('./en/index.ts'),
  es: () => import('./es/index.ts'),
  fr: () => import('./fr/index.ts'),
  de: () => import('./de/index.ts'),
  pt: () => import('./pt/index.ts'),
  ru: () => import('./ru/index.ts'),
  ja: () => import('./ja/index.ts'),
  zh: () => import('./zh/index.ts'),
  ar: () => import('./ar/index.ts'),
}
type Language = keyof typeof sources
const isLanguage = (tag: string): tag is Language => Object.hasOwn(sources, tag)

const catalogue: Catalogue = {}
const owners: Catalogue = {}

/** What Intl formats for: the language of the texts, in the visitor's own variety if they speak it. */
export let locale = 'en'
let language: Language = 'en'
/** Where to look among the owner's texts, best first. */
let wanted: string[] = []

/** Resolves once the first screen can be shown. */
export function setLanguage(tag: string, { title, texts = {} }: PortalView) {
  const varieties = varietiesOf(tag)
  const own = varieties.at(-1) ?? ''
  if (isLanguage(own)) language = own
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
  async function textsIn(language: Language) {
    const { first, later } = await sources[language]()
    return part === 'controls' ? later() : first
  }
  Object.assign(catalogue, await textsIn(language).catch(() => textsIn('en')))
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
