/** Doubles up to five seconds, with jitter so that a restarted server is not met by every visitor at once. */
export const backoff = (failures: number) => Math.min(250 * 2 ** failures, 5_000) * (0.5 + Math.random() / 2)

/** Waits, but no longer than until the network comes back or `signal` aborts. */
export function pause(ms: number, signal: AbortSignal) {
  return new Promise<void>((resolve) => {
    const timer = setTimeout(wake, signal.aborted ? 0 : ms)
    addEventListener('online', wake)
    signal.addEventListener('abort', wake)

    function wake() {
      clearTimeout(timer)
      removeEventListener('online', wake)
      signal.removeEventListener('abort', wake)
      resolve()
    }
  })
}
