import { readdir, readFile, stat } from 'node:fs/promises'
import { basename, extname, join } from 'node:path'
import type { FileProblem } from '../../../protocol/http.ts'
import { problemOf, readerFor, Unreadable } from '../../documents/formats.ts'

export interface Document {
  /** Within its folder, with forward slashes. */
  path: string
  title: string
  text: string
}

const largestFile = 50_000_000
/** Hidden files and folders, and the lock files of Word. */
const isHidden = (path: string) => /(^|\/)(\.|~\$|node_modules\/)/.test(path)
const otherDocuments = /\.(doc|odt|rtf|pages|pptx?|xlsx?)$/i

const reasons: Partial<Record<FileProblem, string>> = {
  'too-large': `it is over ${largestFile / 1e6} MB`,
  'not-utf8': 'it is not UTF-8 text. Save it as UTF-8',
  'no-text': 'it has no text, only pictures. Run it through text recognition',
  locked: 'it is locked with a password',
}

/** The documents in a folder at any depth, or the one in a file. What should be one and cannot be read is a note. */
export async function* readDocuments(place: string, note: (message: string) => void): AsyncGenerator<Document> {
  const isFolder = (await stat(place)).isDirectory()
  const paths = isFolder ? await readdir(place, { recursive: true }) : [basename(place)]
  for (const path of paths.map((path) => path.replaceAll('\\', '/')).sort()) {
    if (isHidden(path)) continue
    if (otherDocuments.test(path)) note(`${path} is skipped: save it as DOCX or PDF.`)
    const read = readerFor(path)
    if (!read) continue
    try {
      const file = isFolder ? join(place, path) : place
      if ((await stat(file)).size > largestFile) throw new Unreadable('too-large')
      const { title, text } = await read(await readFile(file))
      yield {
        path,
        text,
        title: (title || basename(path, extname(path))).trim().slice(0, 120),
      }
    } catch (error) {
      const why = reasons[problemOf(error)] ?? 'it is damaged, or not what its name says'
      note(`${path} is skipped: ${why}.`)
    }
  }
}
