import type { Entry } from '../../protocol/chat.ts'
import type { EntryPage, Snapshot } from '../../protocol/events.ts'
import type { ErrorCode } from '../../protocol/http.ts'
import { outcomeOf, titleOf } from '../calls/words.ts'
import type { Api } from '../connection/api.ts'
import { locale, t } from '../locales/text.ts'

/** Saves a whole chat as plain text, in which nothing that anyone wrote can be taken for markup. Gives any refusal. */
export async function exportChat(api: Api, id: string): Promise<ErrorCode | undefined> {
  const { value: snapshot, refused } = await api.request<Snapshot>('/chats', { resume: id })
  if (snapshot?.id !== id) return refused?.code ?? 'not-found'

  let { entries, hasOlder } = snapshot
  while (hasOlder) {
    const { value: older, refused } = await api.request<EntryPage>(`/chats/${id}/entries?before=${entries[0]?.id}`)
    if (refused) return refused.code
    entries = [...older.entries, ...entries]
    hasOlder = older.hasOlder
  }
  const day = new Date(entries[0]?.at ?? snapshot.now).toISOString().slice(0, 10)
  download(`chat-${day}.txt`, `${entries.flatMap(passageOf).join('\n\n')}\n`)
}

function passageOf(entry: Entry) {
  const time = new Date(entry.at).toLocaleString(locale, { dateStyle: 'medium', timeStyle: 'short' })
  // Only headings start at the margin, so no text can pass for another speaker's.
  const passage = (heading: string, ...lines: (string | false | undefined)[]) =>
    [`[${time}] ${heading}`, ...lines.filter(Boolean)].join('\n').replace(/\r\n|[\n\v\f\r\x85\u2028\u2029]/g, '\n    ')

  switch (entry.kind) {
    case 'message':
      return passage(t('export.you'), entry.text)
    case 'reply': {
      const { text, state } = entry
      const isShort = state === 'stopped' || state === 'cut'
      return text ? passage(t('chat.title'), text, isShort && `(${t(`reply.${state}`)})`) : []
    }
    case 'wake':
      return passage(t('chat.wake', { title: entry.title }))
    case 'call': {
      const words = entry.proposed ? t('call.corrected') : entry.words
      return passage(`${titleOf(entry)} (${t(`call.${entry.state}`)})`, words, outcomeOf(entry), entry.note)
    }
  }
}

function download(name: string, text: string) {
  // The byte order mark tells older editors that this is UTF-8.
  const href = URL.createObjectURL(new Blob(['\uFEFF', text], { type: 'text/plain;charset=utf-8' }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
