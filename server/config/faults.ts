import { closest, distance } from 'fastest-levenshtein'
import type { z } from 'zod'

/** One thing wrong with a configuration: the key that it is at, and what to do about it. */
export interface Fault {
  path: PropertyKey[]
  message: string
}

export class ConfigFaults extends Error {
  readonly faults: Fault[]

  /** Whether their paths are from the top of the configuration already, and not from a source's own key. */
  readonly isPlaced: boolean

  constructor(faults: Fault[], isPlaced = false) {
    super(faults.map(({ path, message }) => `${path.join('.')}: ${message}`).join('\n'))
    this.faults = faults
    this.isPlaced = isPlaced
  }
}

const kinds: Record<string, string> = {
  string: 'text. Put it in quotes',
  number: 'a number, without quotes',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list, such as [a, b]',
  object: 'keys with values, indented on the lines below',
  record: 'keys with values, indented on the lines below',
}

/** Says zod's findings in the terms of someone who edits YAML. Values are never repeated: one may be a secret. */
export const explain: z.core.$ZodErrorMap = (issue) => {
  const lacking = issue.input === undefined ? 'This is missing. ' : issue.input === null ? 'This is empty. ' : ''
  switch (issue.code) {
    case 'invalid_type':
      if (issue.input === undefined) return 'This is missing. Add it.'
      if (issue.input === null) return 'This is empty. Give it a value, or remove the key.'
      return `This must be ${kinds[issue.expected] ?? issue.expected}.`
    case 'invalid_value':
      return `${lacking}Use one of: ${issue.values.join(', ')}.`
    case 'invalid_union':
      return Array.isArray(issue.options) ? `Use one of: ${issue.options.join(', ')}.` : undefined
    case 'too_small':
      if (issue.origin === 'string' || issue.origin === 'array') return 'This is empty. Give it a value.'
      return `Use ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}.`
    case 'too_big':
      return `Use at most ${issue.maximum}.`
    case 'invalid_key':
      return issue.issues[0]?.message
    case 'unrecognized_keys':
      // Carries the keys that are known here to `faultsOf`, which has one fault to make for each stray key.
      return Object.keys((issue.inst as z.ZodObject).shape).join(' ')
  }
}

export function faultsOf(error: z.ZodError): Fault[] {
  return error.issues.flatMap((issue) => {
    if (issue.code !== 'unrecognized_keys') return { path: issue.path, message: issue.message }
    return issue.keys.map((stray) => ({
      path: [...issue.path, stray],
      message: `This key is not known here. ${suggest(stray, issue.message.split(' '))}`,
    }))
  })
}

export function suggest(stray: string, known: string[]) {
  const nearest = known.length > 0 && closest(stray, known)
  if (nearest && distance(stray.toLowerCase(), nearest.toLowerCase()) <= 2) return `Did you mean "${nearest}"?`
  return `Remove it, or use one of: ${known.slice(0, 30).join(', ')}${known.length > 30 ? ', …' : '.'}`
}
