import { useSignal } from '@preact/signals'
import { useEffect } from 'preact/hooks'
import type { PrivacyView } from '../../protocol/http.ts'
import { t } from '../locales/text.ts'
import type { Visitor } from '../state/visitor.ts'
import { useSettings } from '../tools/settings.ts'
import { focusOn } from '../ui/focus.ts'
import { IconButton } from '../ui/icon.tsx'
import { Erasure } from './erasure.tsx'
import './tab.css'

/** Who gets what of this chat, what is kept, and the visitor's say in both. */
export function PrivacyTab({ visitor }: { visitor: Visitor }) {
  const session = visitor.session.value
  const { settings, change } = useSettings(session)
  const view = useSignal<PrivacyView>()

  async function load() {
    const { value, refused } = await visitor.api.request<PrivacyView>(`/chats/${await session.chat.id}/privacy`)
    view.value = value
    if (refused) session.refusal.value = refused.code
  }

  async function forget({ kind, name }: PrivacyView['facts'][number]) {
    focusOn('tab-privacy')
    await session.act({ type: 'forget', kind, name })
    await load()
  }

  // biome-ignore lint/correctness/useExhaustiveDependencies: once, since the tab is made anew for each chat
  useEffect(() => void load(), [])
  if (!view.value || !settings) return <small>{t('tools.loading')}</small>

  const { modelOperator, services, notifiesStaff, retentionDays, facts } = view.value
  return (
    <div class="privacy">
      <h2>{t('privacy.who')}</h2>
      <ul>
        <li>{retentionDays ? t('privacy.site.days', { count: retentionDays }) : t('privacy.site')}</li>
        <li>{modelOperator ? t('privacy.model.named', { name: modelOperator }) : t('privacy.model')}</li>
        {services.map(({ title, personalData }) => (
          <li key={title}>
            {t(personalData === 'pass' ? 'privacy.service' : 'privacy.service.shielded', { name: title })}
          </li>
        ))}
        {notifiesStaff && <li>{t('privacy.staff')}</li>}
      </ul>

      <label>
        <input
          type="checkbox"
          checked={settings.masks}
          aria-describedby="mask-hint"
          onChange={() => change({ type: 'choose', masks: !settings.masks })}
        />
        {t('privacy.mask')}
      </label>
      <small id="mask-hint">{t('privacy.mask.hint')}</small>

      {facts.length > 0 && <h2>{t('privacy.facts')}</h2>}
      {facts.map((fact) => (
        <div class="fact" key={fact.kind + fact.name}>
          <bdi>{fact.kind === 'variable' ? `${fact.name}: ${fact.value}` : fact.value}</bdi>
          <IconButton icon="trash" label={t('privacy.forget', { name: fact.value })} onClick={() => forget(fact)} />
        </div>
      ))}

      <Erasure visitor={visitor} />
    </div>
  )
}
