import { locale, t } from '../locales/text.ts'
import type { Visitor } from '../state/visitor.ts'
import { focusNextChat } from '../ui/focus.ts'
import { IconButton } from '../ui/icon.tsx'
import type { SheetName } from '../ui/sheet.tsx'

export function Header({ visitor, onSheet }: { visitor: Visitor; onSheet(name: SheetName): void }) {
  const { portal, chat, transcript, close } = visitor.session.value
  const unread = visitor.chats.unread.value
  const timers = chat.head.value?.timers.length ?? 0

  function startChat() {
    visitor.startChat()
    focusNextChat()
  }

  return (
    <header class="bar">
      <IconButton
        id="chats"
        icon="chats"
        label={t('chats.title')}
        aria-description={unread > 0 ? t('chats.unread', { count: unread }) : undefined}
        onClick={() => onSheet('chats')}
      >
        <Badge count={unread} />
      </IconButton>
      <h1>
        <bdi>{t('chat.title')}</bdi>
      </h1>
      {transcript.value.length > 0 && <IconButton icon="compose" label={t('chats.new')} onClick={startChat} />}
      {(portal.timers || timers > 0) && (
        <IconButton
          id="timers"
          icon="clock"
          label={t('timers.title')}
          aria-description={timers > 0 ? t('timers.pending', { count: timers }) : undefined}
          onClick={() => onSheet('timers')}
        >
          <Badge count={timers} />
        </IconButton>
      )}
      {close && <IconButton icon="close" label={t('chat.close')} onClick={close} />}
    </header>
  )
}

/** Drawn by the style sheet: its button's description tells the number, and its name stays the same. */
const Badge = ({ count }: { count: number }) =>
  count > 0 ? <span class="badge" data-count={count.toLocaleString(locale)} /> : null
