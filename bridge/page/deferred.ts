/** `Promise.withResolvers` is missing where the page has installed a `Promise` of its own, such as Bluebird. */
export function deferred<Value = void>() {
  let resolve: (value: Value) => void = () => {}
  const promise = new Promise<Value>((settle) => {
    resolve = settle
  })
  return { promise, resolve }
}
