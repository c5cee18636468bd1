/**
 * Reads server-sent events from a body's chunks, wherever they are cut. It knows only names, data and
 * comments, which is all that the server sends. `EventSource` could not send the visitor's token.
 */
export function eventReader(onEvent: (name: string | undefined, data: string) => void) {
  const decoder = new TextDecoder()
  let unfinished = ''

  return (chunk: Uint8Array) => {
    const events = (unfinished + decoder.decode(chunk, { stream: true })).split('\n\n')
    unfinished = events.pop() ?? ''
    for (const event of events) {
      const lines = event.split('\n')
      const field = (name: string) =>
        lines
          .find((line) => line.startsWith(`${name}:`))
          ?.slice(name.length + 1)
          .trim()
      const data = field('data')
      if (data !== undefined) onEvent(field('event'), data)
    }
  }
}
