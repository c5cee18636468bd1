import type { ErrorBody, ErrorCode, FileProblem, Upload } from '../../protocol/http.ts'
import { limits } from '../../protocol/limits.ts'
import { randomId } from '../connection/ids.ts'
import type { Session } from '../state/session.ts'

export type Trouble = `file.${FileProblem | 'unsent'}` | `refused.${ErrorCode}`

/** Providers scale a larger picture down to about this themselves. */
const longestSide = 1_600

/** Attaches a file to the chat's next message. Resolves with what went wrong, if anything did. */
export async function upload(
  file: File,
  { chat, api }: Session,
  signal: AbortSignal,
  onProgress: (share: number) => void,
) {
  const ready = file.type.startsWith('image/') ? await redrawn(file).catch(() => undefined) : file
  if (!ready) return 'file.unsupported'
  if (ready.size > limits.file) return 'file.too-large'
  const id = await chat.id
  // This also renews a token that has expired.
  await api.request(`/chats/${id}/entries?before=0`)
  if (signal.aborted) return

  // `fetch` tells nothing of an upload's progress.
  const request = new XMLHttpRequest()
  request.open(
    'POST',
    `${api.base}/chats/${id}/files?${new URLSearchParams({ id: randomId(), name: ready.name.slice(-255) })}`,
  )
  for (const [name, value] of Object.entries(api.headers())) request.setRequestHeader(name, value)
  request.responseType = 'json'
  request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total)
  signal.addEventListener('abort', () => request.abort())
  await new Promise((resolve) => {
    request.onloadend = resolve
    request.send(ready)
  })
  return signal.aborted ? undefined : troubleIn(request)
}

function troubleIn({ status, response }: XMLHttpRequest): Trouble | undefined {
  const { problem, error }: Upload & Partial<ErrorBody> = response ?? {}
  if (status === 200) return problem && `file.${problem}`
  if (status === 413) return 'file.too-large'
  return error ? `refused.${error.code}` : 'file.unsent'
}

/** Smaller, in a format that every model takes, and without the place and the camera that a photo records. */
async function redrawn(file: File) {
  const picture = await createImageBitmap(file)
  const scale = Math.min(1, longestSide / Math.max(picture.width, picture.height))
  const canvas = new OffscreenCanvas(Math.ceil(picture.width * scale), Math.ceil(picture.height * scale))
  const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D
  context.fillStyle = '#fff'
  context.fillRect(0, 0, canvas.width, canvas.height)
  context.drawImage(picture, 0, 0, canvas.width, canvas.height)
  const blob = await canvas.convertToBlob({ type: 'image/jpeg', quality: 0.9 })
  return new File([blob], `${file.name.replace(/\.\w+$/, '')}.jpg`)
}
