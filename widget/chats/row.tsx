import { useSignal } from '@preact/signals'
import type { TargetedKeyboardEvent } from 'preact'
import type { ChatSummary } from '../../protocol/http.ts'
import { announce } from '../chat/announcer.tsx'
import { formatMoment, t } from '../locales/text.ts'
import type { Visitor } from '../state/visitor.ts'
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
  const titleId = `title-${id}`

  function choose() {
    visitor.showChat(id)
    onChosen()
  }

  async function save() {
    const { exportChat } = await import('./export.ts')
    session.refusal.value = await exportChat(visitor.api, id)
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
      {confirming.value && <Confirmation chat={chat} visitor={visitor} onKeep={keep} />}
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

const takeFocus = (button: HTMLElement | null) => button?.focus()

function Confirmation({ chat, visitor, onKeep }: Omit<RowProps, 'onChosen'> & { onKeep(): void }) {
  const deleting = useSignal(false)

  async function remove() {
    if (deleting.value) return
    deleting.value = true
    focusOn('back')
    if (await visitor.deleteChat(chat.id)) announce(t('chats.deleted'))
    deleting.value = false
  }

  function onKeyDown(event: TargetedKeyboardEvent<HTMLElement>) {
    if (event.key !== 'Escape') return
    event.stopPropagation()
    onKeep()
  }

  const questionId = `confirm-${chat.id}`
  return (
    <div class="confirmation" role="alertdialog" aria-labelledby={questionId} onKeyDown={onKeyDown}>
      <p id={questionId}>
        {t('chats.confirm')} {chat.dueAt !== undefined && t('chats.confirm.pending')}
      </p>
      <button type="button" class="button" ref={takeFocus} disabled={deleting.value} onClick={onKeep}>
        {t('chats.keep')}
      </button>
      <button type="button" class="button primary" aria-disabled={deleting.value} onClick={remove}>
        {t('chats.delete.confirm')}
      </button>
    </div>
  )
}
