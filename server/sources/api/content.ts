import type { IncomingMessage } from 'node:http'
import { pipeline } from 'node:stream'
import { MIMEType } from 'node:util'
import { constants, createGunzip } from 'node:zlib'

/** A response's body, read no further than a limit. */
export interface Content {
  /** Missing if the body is not text, or is in a character set that is not known. */
  text?: string
  mediaType: string
  size: number
  /** More followed. */
  cut: boolean
}

const textual = /^text\/|json|[/+]xml|yaml|javascript|graphql|urlencoded|octet-stream/i

export async function readContent(response: IncomingMessage, mostBytes: number): Promise<Content> {
  const pieces: Uint8Array[] = []
  let size = 0
  for await (const piece of unpacked(response)) {
    pieces.push(piece)
    size += piece.length
    if (size > mostBytes) break
  }
  const mediaType = response.headers['content-type'] || 'application/octet-stream'
  return { text: textOf(Buffer.concat(pieces), mediaType), mediaType, size, cut: size > mostBytes }
}

function unpacked(response: IncomingMessage) {
  if (response.headers['content-encoding'] !== 'gzip') return response
  // Flushed so that an empty body is no error. One on the way reaches whoever reads the result.
  return pipeline(response, createGunzip({ finishFlush: constants.Z_SYNC_FLUSH }), () => {})
}

function textOf(bytes: Uint8Array, mediaType: string) {
  try {
    const { essence, params } = new MIMEType(mediaType)
    if (!textual.test(essence)) return undefined
    const text = new TextDecoder(params.get('charset') ?? 'utf-8').decode(bytes)
    return text.includes('\0') ? undefined : text
  } catch {
    return undefined
  }
}
