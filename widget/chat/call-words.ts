import type { Call } from '../../protocol/chat.ts'
import { isTextKey, t } from '../locales/text.ts'

export function titleOf({ runsIn, tool, title, input }: Call) {
  if (runsIn === 'visitor' && typeof input.question === 'string') return input.question
  const key = `capability.${tool}`
  return runsIn === 'chat' && isTextKey(key) ? t(key) : title
}

/** Why a call ended as it did, and what that means for the visitor. Empty where its state says it all. */
export function outcomeOf({ state, cause }: Call) {
  if (state === 'expired') return t('call.expired.hint')
  return [cause && t(`cause.${cause}`), state === 'unknown' && t('call.unknown.hint')].filter(Boolean).join(' ')
}
