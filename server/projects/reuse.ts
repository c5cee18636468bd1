/** Makes a value anew only when one of the things that it is made from is another than last time. */
export function reusing<Value>(madeFrom: () => unknown[], make: () => Value) {
  let last: { from: unknown[]; value: Value } | undefined
  return () => {
    const from = madeFrom()
    if (!last || last.from.some((thing, index) => thing !== from[index])) last = { from, value: make() }
    return last.value
  }
}
