import { Unusable } from '../api/imports/reading.ts'
import { fill, hole, placeholdersIn } from '../api/template.ts'
import { namesCredential } from '../credentials.ts'
import type { Pair } from './shapes.ts'

export type Variable = Pick<Pair, 'key' | 'value'> & Partial<Pair>

const longest = 100_000

/** The variables that one request sees. Of two with one name, the later wins. */
export class Variables {
  readonly #byName: Map<string, Variable>
  readonly #resolved = new Map<string, string>()

  constructor(variables: Variable[]) {
    this.#byName = new Map(variables.filter(({ on }) => on !== false).map((it) => [it.key, it]))
  }

  describe(name: string) {
    return this.#byName.get(name)?.description
  }

  /** Fills in those that have a value. The others stay as holes. */
  resolve(text: string, within: string[] = []): string {
    return fill(text, (name) => {
      const value = this.#byName.get(name)?.value
      if (!value) return hole(name)
      const resolved = within.includes(name)
        ? undefined
        : (this.#resolved.get(name) ?? this.resolve(value, [...within, name]))
      if (resolved === undefined || resolved.length > longest) throw new Unusable(`the variable ${name} has no end`)
      this.#resolved.set(name, resolved)
      return resolved
    })
  }
}

export const secretsAmong = (variables: Variable[]) =>
  variables
    .filter(({ key, type, value }) => (type === 'secret' || namesCredential(key)) && placeholdersIn(value).length === 0)
    .map(({ value }) => value)

export const unset = (name: string) => new Unusable(`it needs a value for ${name}. Add that under "variables"`)
