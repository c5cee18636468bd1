/** Calls `changed` when the address may have changed. Routers are seen without patching `history`. */
export function watchAddress(changed: () => void, signal: AbortSignal) {
  if (window.navigation?.currentEntry) {
    navigation.addEventListener('currententrychange', changed, { signal })
    return
  }
  let { href } = location
  const poll = setInterval(() => {
    if (href !== location.href) changed()
    href = location.href
  }, 500)
  signal.addEventListener('abort', () => clearInterval(poll))
}
