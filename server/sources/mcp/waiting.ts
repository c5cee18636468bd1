import { addAbortListener } from 'node:events'

/** Stops waiting when the signal fires. The work goes on, for whoever else waits for it. */
export function unlessAborted<Result>(work: Promise<Result>, signal: AbortSignal) {
  return new Promise<Result>((resolve, reject) => {
    const listener = addAbortListener(signal, () => reject(signal.reason))
    work.then(resolve, reject).finally(() => listener[Symbol.dispose]())
  })
}
