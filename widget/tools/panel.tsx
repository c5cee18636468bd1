import { useSignal } from '@preact/signals'
import type { TargetedKeyboardEvent } from 'preact'
import { t } from '../locales/text.ts'
import { PrivacyTab } from '../privacy/tab.tsx'
import type { Visitor } from '../state/visitor.ts'
import { focusOn } from '../ui/focus.ts'
import './panel.css'
import { ToolsTab } from './tab.tsx'

const tabs = ['tools', 'privacy'] as const

export function ToolsPanel({ visitor }: { visitor: Visitor }) {
  const session = visitor.session.value
  const shown = useSignal<(typeof tabs)[number]>('tools')

  function onKeyDown({ key }: TargetedKeyboardEvent<HTMLElement>) {
    if (key !== 'ArrowLeft' && key !== 'ArrowRight') return
    shown.value = shown.value === 'tools' ? 'privacy' : 'tools'
    focusOn(`tab-${shown.value}`)
  }

  return (
    <>
      <div class="tabs" role="tablist" onKeyDown={onKeyDown}>
        {tabs.map((tab) => (
          <button
            key={tab}
            type="button"
            role="tab"
            id={`tab-${tab}`}
            aria-selected={tab === shown.value}
            tabIndex={tab === shown.value ? 0 : -1}
            onClick={() => (shown.value = tab)}
          >
            {t(`${tab}.title`)}
          </button>
        ))}
      </div>
      <div class="sheet-body tools" role="tabpanel" aria-labelledby={`tab-${shown.value}`}>
        {shown.value === 'tools' ? (
          <ToolsTab key={session} session={session} />
        ) : (
          <PrivacyTab key={session} visitor={visitor} />
        )}
      </div>
    </>
  )
}
