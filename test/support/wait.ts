import { setTimeout as sleep } from 'node:timers/promises'

/** Resolves with the first truthy value of `look`. `seen` says what there was instead, if none comes. */
export async function until(look, seen = () => '', timeoutMs = 15_000) {
  for (const deadline = performance.now() + timeoutMs; performance.now() < deadline; await sleep(5)) {
    const found = await look()
    if (found) return found
  }
  throw new Error(`Never true: ${look}\n${await seen()}`)
}
