import type { Entry, Reply } from '../../protocol/chat.ts'
import { formatMoment, t } from '../locales/text.ts'
import { Markdown } from '../markdown/markdown.tsx'
import type { Chat } from '../state/chat.ts'
import type { Session } from '../state/session.ts'
import { Icon } from '../ui/icon.tsx'
import { Lazy, lazy } from '../ui/lazy.tsx'

const callView = lazy(async () => (await import('../calls/call.tsx')).CallView)

export function EntryView({ entry, session, covered }: { entry: Entry; session: Session; covered: boolean }) {
  switch (entry.kind) {
    case 'message':
      return <Bubble text={entry.text} />
    case 'reply':
      return <ReplyView reply={entry} chat={session.chat} />
    case 'call':
      return <Lazy component={callView} props={{ call: entry, session, covered }} />
    case 'wake':
      return (
        <p class="wake">
          <Icon name="clock" />
          <span dir="auto">{t('chat.wake', { title: entry.title })}</span>
          <time>{formatMoment(entry.at, session.chat.now())}</time>
        </p>
      )
  }
}

export const Bubble = ({ text, waiting }: { text: string; waiting?: boolean }) => (
  <div class="message">
    <span class="unseen">{t('chat.you')}</span>
    <p dir="auto">{text}</p>
    {waiting && <small>{t('chat.unsent')}</small>}
  </div>
)

/** Only the reply in progress reads `writing`, so only it renders as text arrives. */
function ReplyView({ reply: { id, state, text: stored }, chat }: { reply: Reply; chat: Chat }) {
  const writing = state === 'writing' ? chat.writing.value : undefined
  const text = writing?.entry === id ? writing.text : stored
  if (!text) return null
  return (
    <div class="reply">
      <Markdown text={text} writing={state === 'writing'} />
      {(state === 'stopped' || state === 'cut') && <small>{t(`reply.${state}`)}</small>}
    </div>
  )
}
