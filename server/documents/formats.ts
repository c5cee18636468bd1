import { extname } from 'node:path'
import type { FileProblem } from '../../protocol/http.ts'
import { own } from '../../protocol/settings.ts'

/** A document as plain text, in which a line that starts with # is a heading. */
export interface Reading {
  title?: string
  text: string
}

export class Unreadable extends Error {
  readonly problem: FileProblem

  constructor(problem: FileProblem) {
    super(problem)
    this.problem = problem
  }
}

export const problemOf = (error: unknown) => (error instanceof Unreadable ? error.problem : 'damaged')

export const readerFor = (name: string) => own(formats, extname(name).slice(1).toLowerCase())

/** By extension. Each parser is loaded only when there is such a file. */
const formats: Record<string, (bytes: Buffer) => Reading | Promise<Reading>> = {
  md: markdown,
  markdown,
  txt: (bytes) => ({ text: decode(bytes) }),
  html: (bytes) => html(decode(bytes)),
  htm: (bytes) => html(decode(bytes)),
  csv,
  tsv: csv,
  pdf,
  docx,
}

function decode(bytes: Buffer) {
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes).replace(/\r\n?/g, '\n')
  } catch {
    throw new Unreadable('not-utf8')
  }
}

const openingHeading = (text: string) => /^\s*#+ +(.+)/.exec(text)?.[1]

function markdown(bytes: Buffer): Reading {
  const [, frontMatter = '', body = ''] = /^(?:---[ \t]*\n(.*?)\n---[ \t]*\n)?(.*)$/s.exec(decode(bytes)) ?? []
  const title = /^title:(.+)/m.exec(frontMatter)?.[1]?.trim()
  // A comment is hidden from the page's readers, and so from the agent.
  const text = body.replace(/<!--.*?(-->|$)/gs, '')
  return { title: title?.replace(/^(["'])(.*)\1$/, '$2') || openingHeading(text), text }
}

async function html(source: string): Promise<Reading> {
  const { convert } = await import('html-to-text')
  const only = (selector: string) => ({
    wordwrap: false as const,
    baseElements: { selectors: [selector], returnDomByDefault: false },
  })
  const text = convert(source, {
    wordwrap: false,
    formatters: {
      marked(element, walk, builder) {
        builder.openBlock({ leadingLineBreaks: 2 })
        builder.addInline('# ')
        walk(element.children, builder)
        builder.closeBlock({ trailingLineBreaks: 2 })
      },
    },
    selectors: [
      ...['h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({ selector, format: 'marked' })),
      ...['title', 'nav', 'img', 'template', '[hidden]'].map((selector) => ({ selector, format: 'skip' })),
      { selector: 'table', format: 'dataTable', options: { uppercaseHeaderCells: false } },
      { selector: 'a', options: { hideLinkHrefIfSameAsText: true } },
    ],
  })
  return { title: convert(source, only('title')).split('\n')[0] || openingHeading(text), text }
}

/** With commas, whatever it was saved with. The row that names its columns is its heading, and so stands over every passage. */
async function csv(bytes: Buffer): Promise<Reading> {
  const { default: papa } = await import('papaparse')
  const [, delimiter, table = ''] = /^(?:sep=(.)\n)?(.*)$/s.exec(decode(bytes)) ?? []
  const { data: rows } = papa.parse<string[]>(table, {
    delimiter,
    skipEmptyLines: 'greedy',
    transform: (cell) => cell.trim(),
  })
  const lines = rows.map((row) =>
    papa
      .unparse([row])
      .replaceAll('\n', ' ')
      .replace(/^(?=#)/, ' '),
  )
  // A title or an export's date may stand above it, in a single cell.
  const names = Math.max(
    0,
    rows.slice(0, 10).findIndex((row) => row.slice(1).some(Boolean)),
  )
  return { text: lines.map((line, index) => (index === names ? `# ${line}` : line)).join('\n') }
}

async function pdf(bytes: Buffer): Promise<Reading> {
  const { extractText, getDocumentProxy } = await import('unpdf')
  const document = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((error: Error) => {
    throw error.name === 'PasswordException' ? new Unreadable('locked') : error
  })
  const { text: pages } = await extractText(document).finally(() => document.loadingTask.destroy())
  if (!pages.join('').trim()) throw new Unreadable('no-text')
  return { text: pages.join('\n\n') }
}

async function docx(bytes: Buffer) {
  // Word keeps a locked document in its older container, under the same extension.
  if (bytes.includes('EncryptedPackage', 0, 'utf16le')) throw new Unreadable('locked')
  const { default: mammoth } = await import('mammoth')
  const convertImage = mammoth.images.imgElement(async () => ({ src: '' }))
  return html((await mammoth.convertToHtml({ buffer: bytes }, { convertImage })).value)
}
