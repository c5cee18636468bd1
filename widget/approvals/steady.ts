import { useSignal } from '@preact/signals'
import { useLayoutEffect, useRef } from 'preact/hooks'

/** Longer than a double click, and about the time it takes to notice a card. */
const settleMs = 500

/**
 * Whether a card has been in view and still for long enough that a click or a key is meant for it.
 * It moves when the log or anything in it changes size; the visitor's own scrolling does not count.
 */
export function useSteady(inView: boolean) {
  const card = useRef<HTMLFormElement>(null)
  const steady = useSignal(false)

  useLayoutEffect(() => {
    const log = card.current?.closest('[role=log]')
    if (!inView || !log?.firstElementChild) return
    let timer: ReturnType<typeof setTimeout> | undefined
    const observer = new ResizeObserver(() => {
      steady.value = false
      clearTimeout(timer)
      timer = setTimeout(() => {
        steady.value = true
      }, settleMs)
    })
    observer.observe(log)
    observer.observe(log.firstElementChild)
    return () => {
      observer.disconnect()
      clearTimeout(timer)
      steady.value = false
    }
  }, [inView, steady])

  return { card, steady }
}
