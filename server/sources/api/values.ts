import { randomUUID } from 'node:crypto'
import type { Json, JsonObject } from '../../../protocol/chat.ts'
import { own } from '../../../protocol/settings.ts'
import { ToolError } from '../../tools/tool.ts'
import { isRounded } from './json.ts'
import type { Operation } from './operation.ts'
import { at, isClaim } from './template.ts'

export type Values = (hole: string) => Json | undefined

export const refuse = (message: string) => new ToolError(message, { state: 'not-run', cause: 'bad-arguments' })

/** Holes that are filled anew for each call. They have Postman's names. */
export const generated: Record<string, () => Json> = {
  $guid: randomUUID,
  $randomUUID: randomUUID,
  $timestamp: () => Math.floor(Date.now() / 1000),
  $isoTimestamp: () => new Date().toISOString(),
}

/** What fills an operation's holes in one call. Claims and arguments never stand in for each other. */
export function valuesFor(operation: Operation, input: JsonObject, claims?: JsonObject): Values {
  for (const [name, value] of Object.entries(input)) vet(name, value, operation.reserved ?? [])
  return (name) => {
    if (isClaim(name)) return claimFor(name, claims)
    if (Object.hasOwn(input, name)) return input[name]
    return own(generated, name)?.() ?? operation.arguments.find((argument) => argument.name === name)?.fallback
  }
}

/** What fills a hole such as `visitor.id`. Without it, the call is not run. */
export function claimFor(hole: string, claims?: JsonObject) {
  if (!claims) throw new ToolError('', { state: 'not-run', cause: 'needs-sign-in' })
  const name = hole.slice('visitor.'.length)
  const value = at(claims, name) ?? ''
  // Without it, "my orders" would be sent as "all orders".
  if (value === '' || (typeof value === 'object' && Object.keys(value).length === 0)) {
    const message = `This tool needs the claim "${name}", which the visitor's sign-in lacks. Only the site can add it.`
    throw new ToolError(message, { state: 'not-run' })
  }
  return value
}

function vet(name: string, value: Json, reserved: string[]) {
  // It may now be another record's id.
  if (isRounded(value)) {
    throw refuse(`${name} has too many digits to be sent exactly as a number. Give it as text, if the tool takes text.`)
  }
  if (!value || typeof value !== 'object') return
  for (const [key, inner] of Object.entries(value)) {
    if (reserved.some((fixed) => fixed.toLowerCase() === key.toLowerCase()))
      throw refuse(`${name} cannot hold "${key}".`)
    vet(name, inner, reserved)
  }
}
