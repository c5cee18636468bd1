import type { PagehandOptions, Texts } from '../api.ts'

const english: Texts = {
  openText: 'Open chat',
  frameText: 'Chat',
  unreadText: '{count} unread',
  unavailableText: 'The chat is unavailable. Try again later.',
}

/** The site's own texts, and for the rest those that the frame has `given`. */
export const chooseTexts = (options: Partial<Texts>, given = english): Texts => ({
  openText: options.openText ?? given.openText,
  frameText: options.frameText ?? given.frameText,
  unreadText: options.unreadText ?? given.unreadText,
  unavailableText: options.unavailableText ?? given.unavailableText,
})

/** Where the frame's texts are kept. A site may have pages in several languages. */
export const textsKey = ({ language }: PagehandOptions) => `texts:${language || document.documentElement.lang}`
