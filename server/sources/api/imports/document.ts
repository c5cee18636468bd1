import { readFile } from 'node:fs/promises'
import { resolve } from 'node:path'
import { LineCounter, parseDocument } from 'yaml'
import type { JsonObject } from '../../../../protocol/chat.ts'
import { isObject } from '../../../tools/schemas.ts'
import { send } from '../send.ts'
import type { ImportSource } from './config.ts'
import { fault } from './reading.ts'

const mostBytes = 50_000_000
const whatToMend = 'look for a tab, an open quote or bracket, an odd space or line ending, or stray text'

/** `key` is the setting that names the file. */
export async function readDocument(key: string, folder: string, path: string) {
  const bytes = await readFile(resolve(folder, path)).catch(({ code }: NodeJS.ErrnoException) => {
    throw fault(key, `${path} cannot be read (${code}). Write its path from the folder of this file.`)
  })
  return parse(key, new TextDecoder().decode(bytes))
}

export async function fetchDocument({ document, documentHeaders }: ImportSource, signal: AbortSignal) {
  const request = { method: 'GET', url: new URL(document), headers: new Headers(documentHeaders) }
  const { status, text, cut } = await send(request, { isRead: true, timeoutSeconds: 30, mostBytes, signal })
  if (status >= 300) throw fault('document', `Its address answered ${status}. Check it, and "documentHeaders".`)
  if (cut) throw fault('document', `It is over ${mostBytes / 1e6} MB. Save the part that you need as a file.`)
  if (text === undefined) throw fault('document', 'Its address gives no text. Name that of the JSON or YAML itself.')
  return parse('document', text)
}

function parse(key: string, text: string): JsonObject {
  if (text.includes('\0')) throw fault(key, 'This file is not UTF-8 text. Save it as UTF-8.')
  const content = asJson(text) ?? asYaml(key, text)
  if (isObject(content)) return content
  throw fault(key, 'This holds no JSON or YAML document. Name the document itself, not a page that shows it.')
}

/** YAML includes JSON, but is read a hundred times more slowly. */
function asJson(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return undefined
  }
}

function asYaml(key: string, text: string): unknown {
  const lineCounter = new LineCounter()
  const parsed = parseDocument(text, { lineCounter, merge: true, uniqueKeys: false, logLevel: 'error' })
  const [error] = parsed.errors
  if (error) {
    // The parser's own message quotes the line, which may hold a credential.
    const { line, col } = lineCounter.linePos(error.pos[0])
    throw fault(key, `This is neither JSON nor YAML. At line ${line}, column ${col}, ${whatToMend}.`)
  }
  try {
    return parsed.toJS({ maxAliasCount: 10_000 })
  } catch {
    throw fault(key, 'Its *aliases cannot be resolved, or multiply without end. Check them and their &anchors.')
  }
}
