/** In milliseconds. */
const waits = {
  /** For a re-render, or a navigation that a handler has only queued. */
  change: 100,
  /** For a new route or page to register its tools. */
  route: 500,
  /** For a page that never comes to rest. */
  most: 3_000,
  /** For a page load that never arrives: a download, a 204, or a visitor who chose to stay. */
  unload: 10_000,
  tick: 20,
}

export const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms))

/** Follows what the page does from now on, until `settled` resolves. `changes` fires `change` for tools and context. */
export function followPage(changes: EventTarget) {
  const following = new AbortController()
  const { signal } = following
  let { href } = location
  let quietAt = 0
  let leaving = false

  const expect = (what: 'change' | 'route') => {
    quietAt = Math.max(quietAt, performance.now() + waits[what])
  }
  const look = () => {
    if (href === location.href) return
    href = location.href
    leaving = false
    expect('route')
  }
  const leaves = (value: boolean) => {
    leaving = value
  }

  changes.addEventListener('change', () => expect('change'), { signal })
  addEventListener('beforeunload', () => leaves(true), { signal })
  // Safari on phones has no `beforeunload`.
  window.navigation?.addEventListener(
    'navigate',
    ({ destination, downloadRequest }) => leaves(!destination.sameDocument && downloadRequest === null),
    { signal },
  )
  for (const type of ['navigatesuccess', 'navigateerror']) {
    window.navigation?.addEventListener(type, () => leaves(false), { signal })
  }

  return {
    expect,
    isLeaving: () => leaving,
    /** Stays pending while the page unloads, which leaves the report to the next page. */
    async settled() {
      const since = performance.now()
      const isBusy = () => {
        look()
        const now = performance.now()
        if (leaving) return now < since + waits.unload
        return now < quietAt && now < since + waits.most
      }
      await sleep(0)
      while (isBusy()) await sleep(waits.tick)
      following.abort()
    },
  }
}

/** Resolves once a page that has just arrived has run its scripts and registered its tools. */
export async function arrived(changes: EventTarget) {
  const page = followPage(changes)
  if (document.readyState !== 'complete') {
    const loaded = new Promise((resolve) => addEventListener('load', resolve, { once: true }))
    await Promise.race([loaded, sleep(waits.most)])
  }
  page.expect('route')
  await page.settled()
}
