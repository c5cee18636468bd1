import type { Feed } from '../chats/feed.ts'

/** Twenty updates a second read as smooth, and cost a browser far less than one for each token. */
const batchMs = 50

/** Collects a reply as it streams, and shows it in batches: the first word at once. */
export function draftWriter(feed: Feed, chat: string, entry: number) {
  let text = ''
  let shown = 0
  let pause: NodeJS.Timeout | undefined

  function show() {
    pause = undefined
    if (shown === text.length) return
    shown = text.length
    feed.write(chat, { entry, text })
    pause = setTimeout(show, batchMs)
  }

  return {
    get text() {
      return text
    },
    append(more: string) {
      text += more
      if (!pause) show()
    },
    close() {
      clearTimeout(pause)
      feed.write(chat, undefined)
    },
  }
}
