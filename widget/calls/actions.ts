/** A website action in the visitor's words: controls go by their names, and refs are left to the details. */
import type { Call } from '../../protocol/chat.ts'
import { isTextKey, t } from '../locales/text.ts'

/** The page has checked each name against its control. The outline may have put escapes in it. */
export const plain = (name: unknown) => (typeof name === 'string' ? name.replaceAll('\\', '').trim() : '')

export function actionTitle({ page, input, title }: Call) {
  const name = plain(input.name)
  const key = `action.${page?.name}`
  const named = `${key}.named`
  return name && isTextKey(named) ? t(named, { name }) : isTextKey(key) ? t(key) : title
}
