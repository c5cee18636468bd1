import { useSignal } from '@preact/signals'
import { useLayoutEffect, useRef } from 'preact/hooks'

/** Fractional zoom keeps the end from ever being reached exactly. */
const slack = 4
/** In pixels. */
const nearTop = 300

/**
 * Keeps the end of a growing log in view until the visitor scrolls up, and keeps their place when
 * older entries go in above.
 */
export function useFollowing(firstEntry: number | undefined, onNearTop: () => void) {
  const scroller = useRef<HTMLDivElement>(null)
  const following = useSignal(true)
  const place = useRef({ top: 0, fromEnd: 0 })

  function follow() {
    following.value = true
    scroller.current?.scrollTo(0, scroller.current.scrollHeight)
  }

  useLayoutEffect(() => {
    const log = scroller.current
    if (!log?.firstElementChild) return

    const remember = () => {
      place.current = { top: log.scrollTop, fromEnd: log.scrollHeight - log.scrollTop }
    }
    const onScroll = () => {
      // The echo of following, or a closed frame.
      if (log.scrollTop === place.current.top || log.clientHeight === 0) return
      const wentUp = log.scrollTop < place.current.top
      remember()
      if (place.current.fromEnd - log.clientHeight <= slack) following.value = true
      else if (wentUp) following.value = false
      if (!following.value && log.scrollTop < nearTop) onNearTop()
    }
    const keepUp = () => {
      onScroll()
      if (following.value) log.scrollTop = log.scrollHeight
      remember()
    }
    const resizes = new ResizeObserver(keepUp)
    resizes.observe(log)
    resizes.observe(log.firstElementChild)
    // A resize is told within a frame, and scrolling then costs a second frame. New text is told ahead of its own.
    const changes = new MutationObserver(() => following.value && !document.hidden && keepUp())
    changes.observe(log, { subtree: true, childList: true, characterData: true })
    log.addEventListener('scroll', onScroll)
    return () => {
      resizes.disconnect()
      changes.disconnect()
    }
  }, [following, onNearTop])

  useLayoutEffect(() => {
    const log = scroller.current
    if (log && firstEntry && !following.peek()) log.scrollTop = log.scrollHeight - place.current.fromEnd
  }, [firstEntry, following])

  return { scroller, following, follow }
}
