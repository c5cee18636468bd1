import { useEffect } from 'preact/hooks'
import { t } from '../locales/text.ts'
import type { Visitor } from '../state/visitor.ts'
import { Empty } from '../ui/empty.tsx'
import { Icon } from '../ui/icon.tsx'
import './list.css'
import { ChatRow } from './row.tsx'

export function ChatList({ visitor, onChosen }: { visitor: Visitor; onChosen(): void }) {
  const { chats, drafts, session } = visitor
  useEffect(() => void chats.refresh(), [chats])
  // A chat without a message is worth listing only for its draft.
  const listed = chats.all.value?.filter(({ id, title }) => title || drafts.of(id).trim())

  function start() {
    if (session.value.transcript.value.length > 0 || session.value.outbox.draft.value) visitor.startChat()
    onChosen()
  }

  return (
    <>
      <div class="sheet-body">
        {!listed && <small>{t('tools.loading')}</small>}
        {listed?.length === 0 && <Empty icon="chat" title={t('chats.empty')} hint={t('chats.empty.hint')} />}
        {listed && listed.length > 0 && (
          <ul class="chats">
            {listed.map((chat) => (
              <ChatRow key={chat.id} chat={chat} visitor={visitor} onChosen={onChosen} />
            ))}
          </ul>
        )}
      </div>
      <div class="dock">
        <button type="button" class="button primary new-chat" onClick={start}>
          <Icon name="compose" />
          {t('chats.new')}
        </button>
      </div>
    </>
  )
}
