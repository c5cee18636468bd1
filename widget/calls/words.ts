import type { Call } from '../../protocol/chat.ts'
import { isTextKey, t } from '../locales/text.ts'
import { actionTitle } from './actions.ts'

export function titleOf(call: Call) {
  const { runsIn, tool, title, input } = call
  if (call.page?.action) return actionTitle(call)
  if (runsIn === 'visitor' && typeof input.question === 'string') return input.question
  const key = `capability.${tool}`
  return call.isBuiltIn && isTextKey(key) ? t(key) : title
}

/** Why a call ended as it did, and what that means for the visitor. Empty where its state says it all. */
export function outcomeOf({ state, cause }: Call) {
  if (state === 'expired') return t('call.expired.hint')
  return [cause && t(`cause.${cause}`), state === 'unknown' && t('call.unknown.hint')].filter(Boolean).join(' ')
}

/** What a screen reader says of a call: that it waits for the visitor, or that it went wrong. */
export function announcementOf(call: Call) {
  const title = titleOf(call)
  if (call.state === 'asking') return call.runsIn === 'visitor' ? title : t('card.needed', { title })
  const outcome = outcomeOf(call)
  if (outcome || call.state === 'failed') return `${title}: ${t(`call.${call.state}`)}. ${outcome}`
}
