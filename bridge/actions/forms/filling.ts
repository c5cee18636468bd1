import { quoted } from '../reading/wording.ts'

/** One value on its way into one field. An error's message goes on from the field's name: "is read-only." */
export interface Filling {
  enter(signal: AbortSignal): void | Promise<void>
  /** Whether the field has the value now. */
  holds(): boolean
  /** What it has now, for the model to read. */
  shown(): string
  /** The value is a text of the agent's own, which no other row would hold. */
  typed?: boolean
}

export const mayAct = 'may do more than hold a value. Use press, which asks the visitor.'

const mostListed = 20

export function noSuchOption(label: string, options: string[]) {
  const alike = options.filter((option) => option.toLowerCase().includes(label.toLowerCase().slice(0, 3)))
  const listed = (options.length > mostListed && alike.length > 0 ? alike : options).slice(0, mostListed)
  const offer = listed.length > 0 ? ` It offers ${listed.map((option) => quoted(option, 60)).join(', ')}.` : ''
  return new Error(`has no option ${quoted(label)}.${offer}`)
}
