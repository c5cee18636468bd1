import { isDeepStrictEqual } from 'node:util'
import { rules, toolClasses } from '../../protocol/policy.ts'
import { isObject } from '../tools/schemas.ts'

/** Keys whose values are no credential. Of any other, only the fact that it changed is shown. */
const openKeys = new Set([
  ...['provider', 'name', 'instructions', 'description', 'title', 'greeting', 'prompts', 'accent'],
  ...['agent', 'source', 'only', 'type', 'class', 'access', 'personalData', 'method', 'events', 'discoverable'],
  ...['origins', 'mode', 'modes', 'execution', 'executions', 'stepLimit', 'apiRounds', 'temperature'],
])
const openAmount = /(Seconds|Days|Tokens|Per(Minute|Hour|Day))$/
/** Under these the owner names the keys, so that an open name proves nothing. */
const freeForm = /^(headers|documentHeaders|env|auth|security|arguments|parameters|variables)$/
/** What `rules` and `classes` say of a tool, which is shown under any name. */
const openWords = new Set<unknown>([...rules, ...toolClasses])
/** A part that is added or removed whole is only named if it has more keys than this. */
const mostSpelledOut = 12

/** One line for each key that differs between two configurations: `+` added, `-` removed, `~` changed. */
export function changesFrom(before: unknown, after: unknown, path: string[] = []): string[] {
  if (isDeepStrictEqual(before, after)) return []
  const heading = `${before === undefined ? '+' : after === undefined ? '-' : '~'} ${path.join('.')}`
  const [had, has] = [before ?? {}, after ?? {}]
  if (hasParts(had) && hasParts(has)) {
    const [old, fresh] = [new Map(Object.entries(had)), new Map(Object.entries(has))]
    const lines = [...new Set([...old.keys(), ...fresh.keys()])].flatMap((key) =>
      changesFrom(old.get(key), fresh.get(key), [...path, key]),
    )
    const isWhole = before === undefined || after === undefined
    return isWhole && (lines.length === 0 || lines.length > mostSpelledOut) ? [heading] : lines
  }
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
  if (typeof value === 'boolean' || openWords.has(value)) return true
  if (hasParts(value) || path.some((key) => freeForm.test(key))) return false
  const key = path.at(-1) ?? ''
  return openKeys.has(key) || (openAmount.test(key) && typeof value === 'number')
}
