/** A document as plain text, in which a line that starts with # is a heading. */
export interface Reading {
  title?: string
  text: string
}

/** Its message tells the owner why a file cannot be used. */
export class Unreadable extends Error {}

/** By extension. Each parser is loaded only for a folder that has such a file. */
export const formats: Record<string, (bytes: Buffer) => Reading | Promise<Reading>> = {
  md: markdown,
  markdown,
  txt: (bytes) => ({ text: decode(bytes) }),
  html: (bytes) => html(decode(bytes)),
  htm: (bytes) => html(decode(bytes)),
  pdf,
  docx,
}

function decode(bytes: Buffer) {
  const text = new TextDecoder().decode(bytes)
  if (/[\0\ufffd]/.test(text)) throw new Unreadable('it is not UTF-8 text. Save it as UTF-8')
  return text.replace(/\r\n?/g, '\n')
}

function markdown(bytes: Buffer): Reading {
  const [, frontMatter = '', body = ''] = /^(?:---\n(.*?)\n---\n)?(.*)$/s.exec(decode(bytes)) ?? []
  // A comment is hidden from the page's readers, and so from the agent.
  return { title: /^title: *(["']?)(.+)\1 *$/m.exec(frontMatter)?.[2], text: body.replace(/<!--.*?(-->|$)/gs, '') }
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
  return { title: convert(source, only('title')).split('\n')[0], text }
}

async function pdf(bytes: Buffer): Promise<Reading> {
  const { extractText, getDocumentProxy } = await import('unpdf')
  const document = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 }).catch((error: Error) => {
    throw error.name === 'PasswordException' ? new Unreadable('it is locked with a password') : error
  })
  const { text: pages } = await extractText(document).finally(() => document.loadingTask.destroy())
  if (!pages.join('').trim()) throw new Unreadable('it has no text, only pictures. Run it through text recognition')
  return { text: pages.join('\n\n') }
}

async function docx(bytes: Buffer) {
  const { default: mammoth } = await import('mammoth')
  const convertImage = mammoth.images.imgElement(async () => ({ src: '' }))
  return html((await mammoth.convertToHtml({ buffer: bytes }, { convertImage })).value)
}
