import type { Attachment } from '../../protocol/chat.ts'
import type { SentFile } from '../chats/records.ts'
import type { Step } from '../chats/steps.ts'
import type { Passage, Searchable } from '../documents/passages.ts'
import type { Database } from '../store/tables.ts'

/** In characters. The first part of a document comes with the message. */
const partLength = 12_000
const mostImages = 4

const fileIn = (db: Database, chat: string, id: string) =>
  db
    .selectFrom('files')
    .select(['media_type', 'content'])
    .where('chat', '=', chat)
    .where('id', '=', id.replaceAll('\0', ''))
    .executeTakeFirst()

export async function readPassages(db: Database, chat: string, id: string): Promise<Searchable[] | undefined> {
  const file = await fileIn(db, chat, id)
  return file && !file.media_type ? JSON.parse(file.content) : undefined
}

/** By length, so that a short document is one part however many headings it has. */
export function partsOf(passages: Passage[]) {
  const parts: Passage[][] = []
  let room = 0
  for (const passage of passages) {
    // With what its JSON adds, so that a part always fits in a result.
    const size = passage.heading.length + passage.text.length + 25
    if (size > room) {
      parts.push([])
      room = partLength
    }
    parts.at(-1)?.push(passage)
    room -= size
  }
  return parts
}

/** What the model is told of a file along with its message. */
export async function sentFile(db: Database, chat: string, { id, name }: Attachment): Promise<SentFile> {
  const passages = await readPassages(db, chat, id)
  if (!passages) return { file_id: id, name, isImage: true }
  const [first = [], more] = partsOf(passages)
  const text = first.map(({ heading, text }, index) =>
    heading && heading !== passages[index - 1]?.heading ? `# ${heading}\n${text}` : text,
  )
  return { file_id: id, name, text: text.join('\n\n'), ...(more && { isCut: true }) }
}

export interface Image {
  mediaType: string
  data: string
}

/** The latest images, by id. One that a provider refused in an earlier run is left out, or the chat could never go on. */
export async function readImages(db: Database, chat: string, steps: Step[]) {
  const runs = new Set(steps.filter((step) => step.output || step === steps.at(-1)).map(({ run }) => run))
  const sent = steps
    .filter(({ run }) => runs.has(run))
    .flatMap(({ entries }) => entries.flatMap((entry) => (entry.kind === 'message' && entry.internal?.files) || []))
  const images = new Map<string, Image>()
  for (const { file_id } of sent.filter(({ isImage }) => isImage).slice(-mostImages)) {
    const file = await fileIn(db, chat, file_id)
    if (file?.media_type) images.set(file_id, { mediaType: file.media_type, data: file.content })
  }
  return images
}
