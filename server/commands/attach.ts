import { imageSize } from 'image-size'
import type { Attachment } from '../../protocol/chat.ts'
import type { FileProblem } from '../../protocol/http.ts'
import { limits } from '../../protocol/limits.ts'
import type { Chats } from '../chats/chats.ts'
import { isBlocked } from '../chats/visitors.ts'
import { readDocument } from '../files/reader.ts'
import { type Spender, storageOf } from '../metering/allowances.ts'
import type { Portal } from '../projects/portal.ts'
import { add } from '../store/counters.ts'
import type { Handler } from './handler.ts'
import { Refusal } from './refusal.ts'

/** What every provider accepts. The widget scales a picture down to well within both. */
const largestImage = { bytes: 3_500_000, pixels: 8_000 }
const mediaTypes: Record<string, string> = { jpg: 'image/jpeg', png: 'image/png', webp: 'image/webp' }

/** Reads a file, and keeps it for the chat's next message. Repeating its id changes nothing. */
export async function attach(
  chats: Chats,
  chatId: string,
  file: Attachment,
  bytes: Uint8Array,
  portal: Portal,
  who: Spender,
) {
  if (!portal.config.files) throw new Refusal('forbidden', `portals.${portal.key}.files is off.`)
  if (await isBlocked(chats.db, who.visitor)) throw new Refusal('blocked', 'This visitor is blocked.')
  // Reading a file is dear, so even a small one counts as a megabyte.
  const storage = storageOf(who, portal.config.limits)
  if ((await add(chats.db, storage, Math.max(1_000, Math.ceil(bytes.length / 1_000)))) > storage.limit)
    throw Refusal.overLimit(storage.setting)

  const read = await contentOf(file.name, bytes, portal)
  if ('problem' in read) return read.problem
  return chats.change(chatId, async (chat, db): Promise<FileProblem | undefined> => {
    const kept = await db.selectFrom('files').select('id').where('chat', '=', chatId).execute()
    if (kept.some(({ id }) => id === file.id)) return
    if (kept.length >= limits.filesInChat || chat.state.attached.length >= limits.filesInMessage) return 'too-many'
    await db
      .insertInto('files')
      .values({ chat: chatId, id: file.id, ...read })
      .execute()
    chat.state.attached.push(file)
  })
}

export const detach: Handler<'detach'> = async ({ file }, { chat: { key, state }, db }) => {
  if (!state.attached.some(({ id }) => id === file))
    throw new Refusal('too-late', 'That file is not waiting to be sent.')
  state.attached = state.attached.filter(({ id }) => id !== file)
  await db.deleteFrom('files').where('chat', '=', key.id).where('id', '=', file).execute()
}

async function contentOf(name: string, bytes: Uint8Array, { agent }: Portal) {
  const refuse = (problem: FileProblem) => ({ problem })
  if (!/\.(png|jpe?g|webp)$/i.test(name)) {
    const read = await readDocument(name, bytes)
    return read.problem ? refuse(read.problem) : { media_type: null, content: read.passages }
  }
  if (!agent.model.takesImages) return refuse('no-images')
  if (bytes.length > largestImage.bytes) return refuse('too-large')
  try {
    const { type = '', width, height } = imageSize(bytes)
    if (Math.max(width, height) > largestImage.pixels) return refuse('too-large')
    const mediaType = mediaTypes[type]
    return mediaType ? { media_type: mediaType, content: Buffer.from(bytes).toString('base64') } : refuse('unsupported')
  } catch {
    return refuse('damaged')
  }
}
