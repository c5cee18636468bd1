import { weekdays } from '../shop/calendar.ts'

const numbers: Record<string, number> = {
  a: 1,
  an: 1,
  one: 1,
  two: 2,
  three: 3,
  four: 4,
  five: 5,
  six: 6,
  seven: 7,
  eight: 8,
  nine: 9,
  ten: 10,
  fifteen: 15,
  twenty: 20,
  thirty: 30,
  forty: 40,
  fifty: 50,
  sixty: 60,
  ninety: 90,
  'half a': 0.5,
  'half an': 0.5,
  'a couple of': 2,
  'a few': 3,
}
const units: Record<string, number> = { s: 1, m: 60, h: 3600, d: 86_400 }
const unit = String.raw`(?:seconds?|secs?|minutes?|mins?|hours?|hrs?|days?)\b`
const amount = String.raw`\b(?:(\d+(?:\.\d+)?) ?(${unit}|[smh]\b)|(${Object.keys(numbers).join('|')}) (${unit}))`

/** Adds up spans such as "90s", "half an hour" and "1 minute and 30 seconds". */
export function secondsIn(words: string) {
  let seconds = 0
  for (const [, digits, short, word = '', long] of words.toLowerCase().matchAll(new RegExp(amount, 'g'))) {
    seconds += (digits ? Number(digits) : (numbers[word] ?? 0)) * (units[(short ?? long ?? '').charAt(0)] ?? 0)
  }
  return Math.round(seconds) || undefined
}

export const withoutSpans = (words: string) =>
  words.replace(new RegExp(`(?:\\b(?:in|after|for|and) )?${amount}(?: from now)?`, 'gi'), '').replace(/ +/g, ' ')

export const orderNumberIn = (words: string) =>
  withoutSpans(words).match(/(?<=\border (?:number |no\.? )?|#)\d+|\b\d{4}\b/i)?.[0]

/** In "from Monday to Friday" and "Friday instead of Monday", only Friday is wished for. */
const wish = (words: string) => words.replace(/\b(from|instead of|rather than|not)\b.*?(\bto\b|,|$)/gi, '')

export const weekdayIn = (words: string) =>
  weekdays.find((day) => new RegExp(`\\b(${day}|${day.slice(0, 3)})\\b`, 'i').test(wish(words)))

export const slotIn = (words: string) =>
  wish(words)
    .toLowerCase()
    .match(/(?<!good )\b(morning|afternoon|evening)\b/)?.[0]

export const refusesTo = /\b(don'?t|do not|never|stop)\b/i
