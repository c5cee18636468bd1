import type { Entry, Message, Reply } from '../../protocol/chat.ts'
import { CallView } from '../calls/call.tsx'
import { formatMoment, t } from '../locales/text.ts'
import { Markdown } from '../markdown/markdown.tsx'
import type { Session } from '../state/session.ts'
import { Icon } from '../ui/icon.tsx'
import { ReplyActions } from './reply-actions.tsx'

interface EntryProps {
  entry: Entry
  /** What follows it, if anything. */
  next?: Entry['kind']
  session: Session
  covered: boolean
}

export function EntryView({ entry, next, session, covered }: EntryProps) {
  switch (entry.kind) {
    case 'message':
      return <Bubble text={entry.text} files={entry.files} />
    case 'reply':
      return <ReplyView reply={entry} next={next} session={session} />
    case 'call':
      return <CallView call={entry} session={session} covered={covered} />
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

export const Bubble = ({ text, files, waiting }: Pick<Message, 'text' | 'files'> & { waiting?: boolean }) => (
  <div class="message">
    <span class="unseen">{t('chat.you')}</span>
    <p dir="auto">{text}</p>
    {files && <small dir="auto">{files.map(({ name }) => name).join(', ')}</small>}
    {waiting && <small>{t('chat.unsent')}</small>}
  </div>
)

/** Only the reply in progress reads `writing`, so only it renders as text arrives. */
function ReplyView({ reply, next, session }: { reply: Reply } & Pick<EntryProps, 'next' | 'session'>) {
  const { id, state, text: stored } = reply
  const writing = state === 'writing' ? session.chat.writing.value : undefined
  const text = writing?.entry === id ? writing.text : stored
  if (!text) return null
  return (
    <div class="reply">
      <Markdown text={text} writing={state === 'writing'} />
      {(state === 'stopped' || state === 'cut') && <small>{t(`reply.${state}`)}</small>}
      {state !== 'writing' && next !== 'call' && <ReplyActions reply={reply} session={session} isLast={!next} />}
    </div>
  )
}
