import type { Argument } from './operation.ts'
import { hole, isClaim } from './template.ts'

/** Collects an operation's arguments under names that providers accept, and that are neither taken nor a claim's. */
export class Arguments {
  readonly #byName = new Map<string, Argument>()

  get list() {
    return [...this.#byName.values()]
  }

  /** Gives the hole that the argument fills. `place` tells it from an earlier one of its name: `id`, `body_id`. */
  add(argument: Argument, place: string) {
    const plain = plainName(argument.name)
    let name = plain
    for (let attempt = 1; this.#byName.has(name); attempt++) {
      name = `${`${place}_${plain}`.slice(0, 60)}${attempt > 1 ? attempt : ''}`
    }
    this.#byName.set(name, { ...argument, name })
    return hole(name)
  }
}

function plainName(name: string) {
  // `constructor` and its like seem to be present in every object.
  if (name in {}) return `${name}_`
  if (/^[\w.-]{1,64}$/.test(name) && !isClaim(name)) return name
  return (name.match(/[\w-]+/g)?.join('_') ?? 'value').slice(0, 64)
}
