export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))

/** Resolves to the first truthy value that `look` gives. */
export async function until(look, ms = 8_000) {
  const deadline = Date.now() + ms
  while (Date.now() < deadline) {
    const found = look()
    if (found) return found
    await sleep(10)
  }
  throw new Error(`Never came true: ${look}`)
}
