/** Tells what a run of digits is, where its shape alone would make it a phone's or a card's. */

/** A short number, a fraction, or a range such as 2026-2027. */
export function isAmount(value: string) {
  const [, from = '', to = ''] = /^(\d{1,8}) ?[-–] ?(\d{1,8})$/.exec(value) ?? []
  // An Indian phone's number has two groups of five, so a long range must also be round.
  const isRange =
    Number(from) < Number(to) && (from.length + to.length === 8 ? to.length === 4 : /00,.*00$/.test(`${from},${to}`))
  return !/^0\d/.test(value) && (isRange || /^\d{1,8}(\.\d+)?$/.test(value))
}

const everydayWord = '(?:time|date|expires|created|updated|modified|since|until|start|end)'
const unit = '(?:_(?:ms|s|seconds|utc))'
const timeNames = [
  String.raw`(?:_at|_${everydayWord}|(?<![a-z])(?:timestamp|datetime|epoch|unix|ts|exp|iat|nbf))${unit}?\W{0,6}`,
  // Only as a field's name does such a word speak of a time: "call me any time:" does not.
  String.raw`(?<![a-z])${everydayWord}(?:${unit}\W{0,6}|=\W{0,3}|\\*["'] ?:\W{0,4})?`,
]
const timeName = new RegExp(`(?:${timeNames.join('|')})$`, 'i')

/** Time since 1970. In seconds it has a phone's ten digits, and so counts only where the words `before` it say so. */
export const isEpochTime = (value: string, before: string) =>
  /^1[5-9]\d{11}$/.test(value) ||
  (/^[12]\d{9}(\d{3})?(\.\d+)?$/.test(value) && timeName.test(before.replace(/([a-z])([A-Z])/g, '$1_$2')))

/** Whole numbers between spaces, grouped as no phone's or card's number is. */
export function isRow(value: string) {
  const groups = value.split(' ')
  if (!groups.every((group) => /^(0|[1-9]\d*)$/.test(group))) return false
  const steps = stepsOf(groups)
  if (isCounting(groups)) return true
  if (groups.length >= 6 && steps.every((step) => step > 0)) return cardsAmong(groups).length === 0
  // Digit by digit is how a number is dictated.
  if (groups.every(({ length }) => length === 1)) return false
  if (groups.every(({ length }) => length <= 2) && groups.join('').length > 19) return true
  // A phone's number has a lone digit only at its start, for the country or the area, or at its very end.
  const stretches = groups.map((group, at) => (group.length === 1 && at > 1 && at < groups.length - 1 ? ' ' : group))
  return !/\d{8}/.test(stretches.join(''))
}

const stepsOf = (groups: string[]) => groups.slice(1).map((group, at) => Number(group) - Number(groups[at]))

/** As years, sizes and pages go, and not `123 456 789`. */
function isCounting(groups: string[]) {
  const [step = 0, ...others] = stepsOf(groups)
  const isPlain = Math.abs(step) <= 10 || (step % 50 === 0 && groups.length > 3)
  return step !== 0 && isPlain && others.length > 0 && others.every((other) => other === step)
}

/** How many digits each group has on a card. */
const layouts = [
  [4, 4, 4, 4],
  [4, 4, 4, 4, 3],
  [4, 6, 5],
  [4, 6, 4],
]

/** The first and last group of each card's number in a row. Two that overlap are one, since either may be the real one. */
export function cardsAmong(groups: string[]) {
  const cards: { first: number; last: number }[] = []
  for (const first of groups.keys()) {
    for (const layout of layouts) {
      if (!layout.every((length, at) => groups[first + at]?.length === length)) continue
      const last = first + layout.length - 1
      if (!isCard(groups.slice(first, last + 1))) continue
      const previous = cards.at(-1)
      if (previous && previous.last >= first) previous.last = Math.max(previous.last, last)
      else cards.push({ first, last })
    }
  }
  return cards
}

/** It starts as a payment card's does, and passes Luhn's check. */
function isCard(groups: string[]) {
  const digits = groups.join('')
  const weighted = [...digits].reverse().map((digit, at) => Number(digit) * (1 + (at % 2)))
  const sum = weighted.reduce((sum, value) => sum + (value > 9 ? value - 9 : value), 0)
  return /^[2-6]/.test(digits) && sum % 10 === 0 && !isCounting(groups)
}
