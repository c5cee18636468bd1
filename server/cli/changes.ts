import { isDeepStrictEqual } from 'node:util'
import { isObject } from '../tools/schemas.ts'

/** Keys whose values are no credential. Of any other, only the fact that it changed is shown. */
const openKeys = new Set([
  ...['provider', 'name', 'instructions', 'description', 'title', 'greeting', 'prompts', 'accent'],
  ...['agent', 'source', 'only', 'type', 'class', 'access', 'personalData', 'method', 'events', 'discoverable'],
  ...['origins', 'mode', 'modes', 'execution', 'executions', 'stepLimit', 'apiRounds', 'temperature'],
])
const openAmount = /(Seconds|Days|Tokens|Per(Minute|Hour|Day))$/
/** Under these the owner names the keys, so that an open name proves nothing. */
const freeForm = /^(headers|documentHeaders|env|auth|query|fixed|variables|values)$/

/** One line for each key that differs between two configurations: `+` added, `-` removed, `~` changed. */
export function changesFrom(before: unknown, after: unknown, path: string[] = []): string[] {
  if (isDeepStrictEqual(before, after)) return []
  if (hasParts(before) && hasParts(after)) {
    const [old, fresh] = [new Map(Object.entries(before)), new Map(Object.entries(after))]
    return [...new Set([...old.keys(), ...fresh.keys()])].flatMap((key) =>
      changesFrom(old.get(key), fresh.get(key), [...path, key]),
    )
  }
  const heading = `${before === undefined ? '+' : after === undefined ? '-' : '~'} ${path.join('.')}`
  const values = [before, after].filter((value) => value !== undefined)
  if (!values.every((value) => mayShow(value, path))) return [heading]
  const inOneLine = values.join(' → ')
  if (inOneLine.length <= 80 && !inOneLine.includes('\n')) return [`${heading}: ${inOneLine}`]

  const [old, fresh] = [linesOf(before), linesOf(after)]
  return [heading, ...[...old.difference(fresh)].map(marked('-')), ...[...fresh.difference(old)].map(marked('+'))]
}

const hasParts = (value: unknown): value is object => isObject(value) || (Array.isArray(value) && value.some(isObject))
const linesOf = (value: unknown) => new Set([value ?? []].flat().flatMap((item) => `${item}`.trimEnd().split('\n')))
const marked = (sign: string) => (line: string) => `    ${sign} ${line}`

function mayShow(value: unknown, path: string[]) {
  if (typeof value === 'boolean') return true
  if (hasParts(value) || path.some((key) => freeForm.test(key))) return false
  const [parent = '', key = ''] = path.slice(-2)
  return openKeys.has(key) || (openAmount.test(key) && typeof value === 'number') || /^(rules|classes)$/.test(parent)
}
