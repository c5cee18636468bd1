import type { JsonObject } from '../../protocol/chat.ts'
import type { Tool } from '../tools/tool.ts'
import { Mask } from './mask.ts'

/** A call's arguments as its source may have them. Undefined if they hold personal data that stops the call. */
export function outgoing(input: JsonObject, { personalData = 'pass' }: Tool, visitor: string) {
  if (personalData === 'pass') return input
  const mask = new Mask(visitor)
  const masked = mask.hideIn(input)
  return personalData === 'stop' && mask.isUsed ? undefined : masked
}
