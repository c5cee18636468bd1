import { useEffect, useState } from 'preact/hooks'
import { locale } from '../locales/text.ts'

const units = [
  ['day', 86_400],
  ['hour', 3_600],
  ['minute', 60],
  ['second', 1],
] as const

/** The whole seconds left until a time on the server's clock. Renders again as each one passes. */
export function useSecondsUntil(at: number, now: () => number) {
  const [, setTick] = useState(0)
  const left = at - now()
  useEffect(() => {
    if (left <= 0) return
    const timer = setTimeout(() => setTick((tick) => tick + 1), left % 1_000 || 1_000)
    return () => clearTimeout(timer)
  })
  return Math.max(Math.ceil(left / 1_000), 0)
}

/** In its largest unit and the next, such as `4m 59s`. */
export function formatDuration(seconds: number) {
  const largest = units.findIndex(([, size]) => Math.max(seconds, 1) >= size)
  // In several other languages the narrow units are English letters.
  const unitDisplay = locale.startsWith('en') ? 'narrow' : 'short'
  let rest = seconds
  const amounts = units.slice(largest, largest + 2).map(([unit, size]) => {
    const amount = Math.floor(rest / size)
    rest %= size
    return amount.toLocaleString(locale, { style: 'unit', unit, unitDisplay })
  })
  return new Intl.ListFormat(locale, { type: 'unit', style: 'narrow' }).format(amounts)
}
