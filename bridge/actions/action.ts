import type { Marker } from '../page/address.ts'
import type { Reader } from './reading/reader.ts'
import type { Refs } from './targets/refs.ts'

/** What an action works with. */
export interface Means {
  refs: Refs
  reader: Reader
  mark: Marker
  /** The portal's origins. */
  origins: string[]
  /** Highlights a control for some seconds. */
  pointAt(control: Element): void
  /** Notes what has been done, for the next page to report if this one unloads. */
  note(done: string): void
}

/** A call that the page would let through at this moment. */
export interface Plan {
  /** For the card: the page's own words for what the controls belong to. A call runs only while they hold. */
  words?: string
  controls?: Element[]
  run(signal: AbortSignal): string | Promise<string>
}

/** Throws to refuse. It is asked before the card, at the claim, and once more in the very task that runs the plan. */
export type Action<Input> = (input: Input, means: Means) => Plan
