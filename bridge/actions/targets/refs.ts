import type { Target } from '../../../protocol/actions.ts'
import type { Store } from '../../shell.ts'
import { nameOf } from '../page/names.ts'
import { hasMark, isIgnored } from '../page/privacy.ts'
import { holds, lineage } from '../page/tree.ts'
import type { Control } from '../reading/controls.ts'
import { isSameName, quoted } from '../reading/wording.ts'
import { Subjects } from './subjects.ts'

/** Numbers are taken from storage this many at a time. */
const block = 50
const highest = 1_000_000

export type Refs = ReturnType<typeof createRefs>

export const mention = ({ ref, name }: Target) => `[${ref}] ${quoted(name)}`

/** A ref stands for one element about one subject. The site's pages and tabs share one count, so none is used twice. */
export function createRefs(store: Store) {
  const entries = new Map<number, { element: WeakRef<Element>; identity: string }>()
  const latest = new WeakMap<Element, number>()
  const collected = new FinalizationRegistry<number>((ref) => entries.delete(ref))
  let last = 0

  function nextNumber() {
    if (last % block === 0) {
      const taken = (store.get<number>('refs') ?? 0) % highest
      store.set('refs', taken + block)
      // Where nothing can be kept, chance keeps this page's numbers apart from the last one's.
      if (store.get('refs')) last = taken
      else last ||= Math.ceil((Math.random() * highest) / block) * block
    }
    return ++last
  }

  function give({ element }: Control, subjects: Subjects) {
    const identity = subjects.identityOf(element)
    const known = latest.get(element)
    if (known && entries.get(known)?.identity === identity) return known
    const ref = nextNumber()
    entries.set(ref, { element: new WeakRef(element), identity })
    latest.set(element, ref)
    collected.register(element, ref)
    return ref
  }

  /** The control that the model meant, or an error that says what became of it. */
  function resolve(target: Target) {
    const refuse = (reason: string) => new Error(`${mention(target)} ${reason} Read the page again.`)
    const entry = entries.get(target.ref)
    const element = entry?.element.deref()
    if (!entry || !element || !isOnPage(element)) throw refuse('is not on this page.')
    const name = nameOf(element)
    if (!isSameName(name, target.name)) throw refuse(`is named ${quoted(name)} now.`)
    if (new Subjects().identityOf(element) !== entry.identity) {
      throw refuse('may no longer mean the same: its row, its heading or its address has changed.')
    }
    return element as HTMLElement
  }

  /**
   * Typing into a field changes its row's text. Returns a function to call once the field is seen to hold what was
   * typed, which shows that it is still the same row, so that its refs hold.
   */
  function keepRowOf(field: Element) {
    const before = new Subjects()
    const row = before.rowOf(field)
    const sound = (row ? [...entries.values()] : []).flatMap((entry) => {
      const element = entry.element.deref()
      return row && element && holds(row, element) && before.identityOf(element) === entry.identity
        ? { entry, element }
        : []
    })
    return () => {
      const after = new Subjects()
      for (const { entry, element } of sound) entry.identity = after.identityOf(element)
    }
  }

  return { give, resolve, keepRowOf, nextNumber }
}

function isOnPage(element: Element) {
  const around = lineage(element)
  return (
    holds(document.documentElement, element) &&
    !around.some(isIgnored) &&
    !around.slice(1).some((outer) => hasMark(outer, 'mask'))
  )
}
