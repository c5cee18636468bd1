import type { Texts } from '../api.ts'

export const chooseTexts = ({
  openText = 'Open chat',
  frameText = 'Chat',
  unreadText = '{count} unread',
  unavailableText = 'The chat is unavailable. Try again later.',
}: Partial<Texts>): Texts => ({ openText, frameText, unreadText, unavailableText })
