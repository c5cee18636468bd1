import { useEffect } from 'preact/hooks'
import type { Entry } from '../../protocol/chat.ts'
import { announcementOf } from '../calls/words.ts'
import { t } from '../locales/text.ts'
import type { Chat } from '../state/chat.ts'

/** Tells a screen reader of each finished thing once. The log itself is silent, or it would speak word by word. */
export function Announcer({ chat }: { chat: Chat }) {
  useEffect(
    () =>
      chat.onChange((entry) => {
        const words = wordsFor(entry)
        if (words) announce(words)
      }),
    [chat],
  )

  return <div id="announcer" class="unseen" aria-live="polite" />
}

export function announce(words: string) {
  const region: (HTMLElement & { ariaNotify?(words: string): void }) | null = document.getElementById('announcer')
  if (region?.ariaNotify) return region.ariaNotify(words)
  const line = Object.assign(document.createElement('p'), { textContent: words })
  region?.append(line)
  setTimeout(() => line.remove(), 5_000)
}

function wordsFor(entry: Entry) {
  if (entry.kind === 'wake') return t('chat.wake', { title: entry.title })
  if (entry.kind === 'reply' && entry.state === 'done') return entry.text.replace(/\]\(\S*\)|[[*#`|~]|-{3,}/g, '')
  if (entry.kind === 'call') return announcementOf(entry)
}
