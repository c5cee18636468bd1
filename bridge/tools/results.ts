import { limits } from '../../protocol/limits.ts'
import { cut } from '../page/text.ts'

/** Bounded, valid JSON for any value. A handler that has done its work is not failed for what it returns. */
export function toResult(value: unknown): string {
  const json = stringify(value)
  let result = json
  // Escaping lengthens the part that is kept, by how much is known only afterwards.
  for (let kept: number = limits.result; result.length > limits.result; kept = Math.floor(kept * 0.9)) {
    result = JSON.stringify({ truncated: true, length: json.length, start: cut(json, kept) })
  }
  return result
}

/** Names the tool, whatever was thrown. */
export function toError(tool: string, thrown: unknown): string {
  let reason: unknown
  try {
    reason = (thrown as Error).message || thrown
  } catch {
    reason = 'no reason was given'
  }
  return cut(`${tool}: ${typeof reason === 'string' ? reason : stringify(reason)}`, limits.note)
}

function stringify(root: unknown): string {
  const path: { value: object; written: object }[] = []
  function replace(this: unknown, _key: string, value: unknown) {
    if (typeof value === 'bigint') return `${value}`
    if (typeof value !== 'object' || value === null) return value
    // Frameworks hang their whole tree on nodes.
    if (value instanceof Node || value instanceof Window) return `${value}`
    if (value instanceof Error) return `${value}`
    path.length = path.findIndex(({ written }) => written === this) + 1
    if (path.some((parent) => parent.value === value)) return '[circular]'
    const written = value instanceof Map || value instanceof Set ? [...value] : value
    path.push({ value, written })
    return written
  }
  try {
    return JSON.stringify(root, replace) ?? 'null'
  } catch {
    return '"[not expressible as JSON]"'
  }
}
