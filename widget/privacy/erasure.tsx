import { useSignal } from '@preact/signals'
import { announce } from '../chat/announcer.tsx'
import { t } from '../locales/text.ts'
import type { Visitor } from '../state/visitor.ts'
import { Confirmation } from '../ui/confirmation.tsx'
import { focusOn } from '../ui/focus.ts'

export function Erasure({ visitor }: { visitor: Visitor }) {
  const confirming = useSignal(false)

  function keep() {
    confirming.value = false
    focusOn('erase')
  }

  async function erase() {
    const session = visitor.session.value
    const known = new Set([session.chat.key.value, ...(visitor.chats.all.value ?? []).map(({ id }) => id)])
    confirming.value = false
    focusOn('back')
    const { refused } = await visitor.api.request('/chats', 'DELETE')
    session.refusal.value = refused?.code
    if (refused) return
    for (const id of known) visitor.forget(id)
    // This browser may also have kept chats that the server no longer listed, such as those past their retention.
    for (const name of ['transcripts', 'drafts'] as const) await visitor.storage.update(name, () => undefined)
    announce(t('privacy.erased'))
  }

  return (
    <div class="erasure">
      <button
        type="button"
        id="erase"
        class="button"
        aria-expanded={confirming.value}
        onClick={() => (confirming.value = !confirming.value)}
      >
        {t('privacy.erase')}
      </button>
      {confirming.value && (
        <Confirmation yes={t('privacy.erase.yes')} onDelete={erase} onKeep={keep}>
          {t('privacy.erase.confirm')}
        </Confirmation>
      )}
    </div>
  )
}
