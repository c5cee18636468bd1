import { useSignal } from '@preact/signals'
import type { ChatSummary } from '../../protocol/http.ts'
import { announce } from '../chat/announcer.tsx'
import { formatMoment, t } from '../locales/text.ts'
import type { Visitor } from '../state/visitor.ts'
import { Confirmation } from '../ui/confirmation.tsx'
import { focusOn } from '../ui/focus.ts'
import { IconButton } from '../ui/icon.tsx'

interface RowProps {
  chat: ChatSummary
  visitor: Visitor
  onChosen(): void
}

export function ChatRow({ chat, visitor, onChosen }: RowProps) {
  const { id } = chat
  const session = visitor.session.value
  const isShown = id === session.chat.key.value
  const unread = isShown ? 0 : chat.unread
  const confirming = useSignal(false)
  const deleting = useSignal(false)
  const titleId = `title-${id}`

  function choose() {
    visitor.showChat(id)
    onChosen()
  }

  async function save() {
    const { exportChat } = await import('./export.ts')
    session.refusal.value = await exportChat(visitor.api, id)
  }

  async function remove() {
    if (deleting.value) return
    deleting.value = true
    focusOn('back')
    const { refused } = await visitor.api.request(`/chats/${id}`, 'DELETE')
    deleting.value = false
    const isGone = !refused || refused.code === 'not-found'
    session.refusal.value = isGone ? undefined : refused.code
    if (!isGone) return
    visitor.forget(id)
    announce(t('chats.deleted'))
  }

  function keep() {
    confirming.value = false
    focusOn(`delete-${id}`)
  }

  return (
    <li class={isShown ? 'shown' : undefined}>
      <button type="button" class={unread ? 'summary unread' : 'summary'} aria-current={isShown} onClick={choose}>
        <bdi id={titleId}>{chat.title ?? visitor.drafts.of(id).slice(0, 80)}</bdi>
        <small>
          {unread > 0 && <b>{t('chats.unread', { count: unread })}</b>}
          {marksOf(chat).map((mark) => (
            <span key={mark}>{mark}</span>
          ))}
          <time>{formatMoment(chat.activeAt, session.chat.now())}</time>
        </small>
      </button>
      {chat.title && <IconButton icon="download" label={t('chats.export')} aria-describedby={titleId} onClick={save} />}
      <IconButton
        id={`delete-${id}`}
        icon="trash"
        label={t('chats.delete')}
        aria-describedby={titleId}
        aria-expanded={confirming.value}
        onClick={() => (confirming.value = !confirming.value)}
      />
      {confirming.value && (
        <Confirmation yes={t('chats.delete.confirm')} busy={deleting.value} onDelete={remove} onKeep={keep}>
          {t('chats.confirm')} {chat.dueAt !== undefined && t('chats.confirm.pending')}
        </Confirmation>
      )}
    </li>
  )
}

const marksOf = ({ title, status, timers }: ChatSummary) =>
  [
    !title && t('chats.draft'),
    status === 'working' && t('chat.working'),
    status === 'waiting' && t('call.asking'),
    timers > 0 && t('chats.timers', { count: timers }),
  ].filter((mark) => mark !== false)
