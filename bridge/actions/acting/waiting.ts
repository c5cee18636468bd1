import { followPage, sleep } from '../../page/settle.ts'
import { isDrawn } from '../page/sight.ts'
import { rootOf } from '../page/tree.ts'

/** In milliseconds. */
const waits = {
  /** For the first sign that a click did anything. Requests cannot be seen without patching the page. */
  answer: 1_500,
  /** For a page that says it is at work. */
  work: 8_000,
  tick: 25,
}

const busy =
  '[aria-busy=true], [role=progressbar]:not([aria-valuenow]), progress:indeterminate, [class*=spinner], [class*=loading]'
/** Not `style`, which an animation changes for ever. */
const attributeFilter = [
  'class',
  'hidden',
  'open',
  'disabled',
  'aria-expanded',
  'aria-selected',
  'aria-checked',
  'aria-busy',
]

/** The first truthy value of `look`, or its last one when the time is up. Throws when the visitor presses Stop. */
export async function until<Value>(look: () => Value, ms: number, signal: AbortSignal) {
  const deadline = performance.now() + ms
  for (;;) {
    signal.throwIfAborted()
    const value = look()
    if (value || performance.now() > deadline) return value
    await sleep(waits.tick)
  }
}

/**
 * Does `act`, and waits for the page to answer and come to rest. If the page unloads, this never resolves.
 * `leaving` is true where a page load began and has not arrived.
 */
export async function settleAfter<Value>(
  act: () => Value | Promise<Value>,
  { near, patient, signal }: { near?: Element; patient: boolean; signal: AbortSignal },
) {
  const page = followPage(new EventTarget())
  const { href } = location
  const busyBefore = new Set([...document.querySelectorAll(busy)].filter(isDrawn))
  let changed = false
  const observer = new MutationObserver(() => {
    changed = true
    page.expect('route')
  })
  for (const root of [document, near ? rootOf(near) : document]) {
    observer.observe(root, { subtree: true, childList: true, characterData: true, attributeFilter })
  }
  const isAtWork = () => [...document.querySelectorAll(busy)].some((sign) => !busyBefore.has(sign) && isDrawn(sign))

  try {
    const value = await act()
    page.expect('change')
    if (patient) await until(() => changed || page.isLeaving() || location.href !== href, waits.answer, signal)
    // A button is often disabled for as long as its request takes.
    if (patient) await until(() => !(near?.isConnected && near.matches(':disabled')), waits.answer * 2, signal)
    const atWork = !(await until(() => !isAtWork(), waits.work, signal))
    await page.settled()
    return { value, atWork: atWork || isAtWork(), leaving: page.isLeaving() }
  } finally {
    observer.disconnect()
    void page.settled()
  }
}
