import { useLayoutEffect } from 'preact/hooks'
import { t } from '../locales/text.ts'
import type { Session } from '../state/session.ts'
import { focusChat } from '../ui/focus.ts'
import { IconButton } from '../ui/icon.tsx'
import { Activity } from './activity.tsx'
import { Bubble, EntryView } from './entry.tsx'
import { useFollowing } from './scroll.ts'
import './transcript.css'
import { Welcome } from './welcome.tsx'

export function Transcript({ session, covered }: { session: Session; covered: boolean }) {
  const { chat, outbox } = session
  const entries = session.transcript.value
  const unsent = outbox.unsent.value.filter(
    ({ id }) => !entries.some((entry) => entry.kind === 'message' && entry.command === id),
  )
  const isEmpty = chat.head.value && entries.length + unsent.length === 0
  const { scroller, following, follow } = useFollowing(entries[0]?.id, chat.loadOlder)

  // A greeting is read from its top.
  useLayoutEffect(() => {
    following.value = !isEmpty
  }, [isEmpty, following])

  // Whoever has just written wants to see it.
  const justWritten = unsent.at(-1)
  useLayoutEffect(() => {
    if (justWritten) following.value = true
  }, [justWritten, following])

  function jump() {
    follow()
    focusChat()
  }

  return (
    <div class="transcript">
      <h2 id="log-title" class="unseen">
        {t('chat.log')}
      </h2>
      <div
        id="log"
        ref={scroller}
        role="log"
        aria-live="off"
        aria-labelledby="log-title"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
        tabIndex={0}
      >
        <div class="entries">
          {chat.hasOlder.value && (
            <button type="button" class="link older" onClick={chat.loadOlder}>
              {t('chat.older')}
            </button>
          )}
          {isEmpty && <Welcome session={session} />}
          {entries.map((entry, index) => (
            <EntryView
              key={entry.id}
              entry={entry}
              next={entries[index + 1]?.kind}
              session={session}
              covered={covered}
            />
          ))}
          {unsent.map(({ id, text }) => (
            <Bubble key={id} text={text} waiting={!!session.obstacle.value} />
          ))}
          <Activity session={session} />
        </div>
      </div>
      {!following.value && !isEmpty && (
        <IconButton class="latest" icon="down" label={t('chat.latest')} onClick={jump} />
      )}
    </div>
  )
}
