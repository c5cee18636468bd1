import { signal } from '@preact/signals'
import type { Storage } from '../connection/storage.ts'

/** What the visitor has typed and not sent, by chat. It outlives the page. */
export async function openDrafts(storage: Storage) {
  const all = signal((await storage.get('drafts')) ?? {})
  /** What has been given back so far, at the start of a draft. */
  let returned = ''

  const of = (chat: string) => all.value[chat] ?? ''

  function set(chat: string, text: string) {
    const change = ({ [chat]: _, ...others }: Record<string, string> = {}) =>
      text ? { ...others, [chat]: text } : others
    all.value = change(all.value)
    void storage.update('drafts', change)
  }

  /** Puts words back, in the order that they were written, ahead of whatever is being typed. */
  function giveBack(chat: string, text: string) {
    const earlier = of(chat).startsWith(returned) ? returned : ''
    returned = paragraphs(earlier, text)
    set(chat, paragraphs(returned, of(chat).slice(earlier.length).trimStart()))
  }

  function move(from: string, to: string) {
    set(to, paragraphs(of(to), of(from)))
    set(from, '')
  }

  return { of, set, giveBack, move }
}

const paragraphs = (...texts: string[]) => texts.filter(Boolean).join('\n\n')
