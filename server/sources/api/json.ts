import type { Json, JsonObject } from '../../../protocol/chat.ts'
import { isObject } from '../../tools/schemas.ts'

/** Keeps a number that a double would round, such as a 64-bit id, as it was written. Gives nothing for other text than JSON. */
export function parseExactly(text: string): Json | undefined {
  const exactly = (_: string, value: unknown, context?: { source: string }) =>
    typeof value === 'number' && context && context.source.length > 15 ? JSON.rawJSON(context.source) : value
  try {
    return JSON.parse(text, exactly)
  } catch {
    return undefined
  }
}

/** An object, and not a number that is kept as it was written. */
export const hasFields = (value: Json): value is JsonObject => isObject(value) && !JSON.isRawJSON(value)

/** A whole number that may have lost its last digits when it was read. */
export const isRounded = (value: Json) => Number.isInteger(value) && !Number.isSafeInteger(value)
