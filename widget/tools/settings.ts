import { useComputed, useSignal, useSignalEffect } from '@preact/signals'
import { changeSettings, type SettingsChange } from '../../protocol/settings.ts'
import type { Session } from '../state/session.ts'

/** The chat's settings, with the visitor's changes shown before the server has told of them. */
export function useSettings({ chat, act }: Session) {
  const ahead = useSignal<{ change: SettingsChange; accepted: boolean }[]>([])

  // A receipt can overtake its event, so an accepted change stays until the next one. Applying it twice is harmless.
  useSignalEffect(() => {
    if (chat.head.value) ahead.value = ahead.peek().filter(({ accepted }) => !accepted)
  })

  const settings = useComputed(() => {
    const stored = chat.head.value?.settings
    return stored && ahead.value.reduce((settings, { change }) => changeSettings(settings, change), stored)
  })

  async function change(change: SettingsChange) {
    const pending = { change, accepted: false }
    ahead.value = [...ahead.value, pending]
    if (await act(change)) ahead.value = ahead.value.filter((other) => other !== pending)
    else pending.accepted = true
  }

  return { settings: settings.value, change }
}
