import { inLanguage, t } from '../locales/text.ts'
import { Markdown } from '../markdown/markdown.tsx'
import type { Session } from '../state/session.ts'
import { focusChat } from '../ui/focus.ts'
import { Icon } from '../ui/icon.tsx'
import './welcome.css'

/** What an empty chat shows: the owner's greeting, and prompts to start with. */
export function Welcome({ session: { portal, outbox } }: { session: Session }) {
  const prompts = inLanguage(portal.prompts) ?? []

  function send(prompt: string) {
    outbox.send(prompt)
    focusChat()
  }

  return (
    <div class="welcome">
      <Icon name="chat" />
      <h2>{t('chat.empty')}</h2>
      <Markdown text={inLanguage(portal.greeting) ?? t('chat.empty.hint')} writing={false} />
      {prompts.length > 0 && (
        <ul aria-label={t('chat.prompts')}>
          {prompts.map((prompt) => (
            <li key={prompt}>
              <button type="button" onClick={() => send(prompt)}>
                <bdi>{prompt}</bdi>
                <Icon name="send" />
              </button>
            </li>
          ))}
        </ul>
      )}
    </div>
  )
}
